//! From what the checker found to what is printed: places, findings, and their formats.

mod finding;
mod groups;
pub(crate) mod json;
mod lines;
mod place;
pub(crate) mod sarif;
mod snippet;

use opfit::graph::OpId;
use opfit::ops::Trait;
use opfit::{Diagnostic, Report};
use opfit_formats::Model;

use crate::input::Input;
use crate::outcome::Verdict;
pub(crate) use finding::Finding;
pub(crate) use place::{Locator, Place};
pub(crate) use snippet::Snippets;

/// Which command asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Check,
    Infer,
}

/// A model that has been read and checked.
pub(crate) struct Checked<'a> {
    pub(crate) question: Question,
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

    /// A constant only feeds the layer that people would look for, so it makes a poor example.
    pub(crate) fn is_constant(&self, op: OpId) -> bool {
        self.model.graph().name(op).has_trait(Trait::Constant)
    }

    fn finding<'d>(&self, diagnostic: &'d Diagnostic) -> Finding<'d> {
        Finding::new(diagnostic, self.model, self.locator)
    }
}
