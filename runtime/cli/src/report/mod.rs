//! From what the checker found to what is printed: places, findings, and their formats.

mod finding;
mod groups;
pub(crate) mod json;
mod lines;
mod place;
pub(crate) mod sarif;
mod snippet;

use opfit::{Diagnostic, Report};
use opfit_formats::Model;

use crate::input::Input;
use crate::outcome::Verdict;
pub(crate) use finding::Finding;
pub(crate) use place::{Locator, Place};
pub(crate) use snippet::Snippets;

/// A model that has been read and checked.
pub(crate) struct Checked<'a> {
    pub(crate) input: &'a Input,
    pub(crate) model: &'a Model<'a>,
    pub(crate) locator: &'a Locator<'a>,
    pub(crate) report: &'a Report,
}

impl<'a> Checked<'a> {
    pub(crate) fn verdict(&self) -> Verdict {
        if self.report.fits() { Verdict::Pass } else { Verdict::Fail }
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = Finding<'a>> {
        self.report.diagnostics().iter().map(|diagnostic| self.finding(diagnostic))
    }

    fn finding<'d>(&self, diagnostic: &'d Diagnostic) -> Finding<'d> {
        Finding::new(diagnostic, self.model, self.locator)
    }
}
