//! Tells people of a model's findings, with one entry for each reason.

use std::collections::HashSet;
use std::hash::Hash;
use std::io::{self, Write};

use opfit::Diagnostic;
use opfit::check::{Group, Origin};

use super::{Checked, Finding, Place, Snippets};
use crate::terminal::{counted, listed, verb_ending};

/// The most operators, or places, that one note names.
const MAX_NAMED: usize = 4;

type Notes = Vec<(&'static str, String)>;

impl Checked<'_> {
    /// One entry for each reason or, with `all`, for each finding.
    pub(crate) fn write_findings(&self, out: &mut dyn Write, all: bool) -> io::Result<()> {
        let snippets = Snippets { file: &self.input.name(), locator: self.locator };
        if all {
            return self
                .findings()
                .try_for_each(|finding| snippets.write(out, &finding, &cause_of(&finding)));
        }
        self.report.groups().iter().try_for_each(|group| {
            let (finding, notes): (Finding<'_>, Notes) = match group.origins.first() {
                Some(origin) if group.diagnostics.len() > 1 => self.at_origin(group, origin),
                _ => self.at_first(group),
            };
            snippets.write(out, &finding, &notes)
        })
    }

    /// The first finding stands for the others.
    fn at_first<'r>(&self, group: &Group<'r>) -> (Finding<'r>, Notes) {
        let first: &Diagnostic = group.diagnostics[0];
        let finding: Finding<'r> = self.finding(first);
        let mut notes: Notes = cause_of(&finding);
        let others: Vec<&Diagnostic> = group.diagnostics[1..]
            .iter()
            .copied()
            .filter(|other| other.op() != first.op())
            .collect();
        let count: usize = distinct(others.iter().map(|other| other.op())).len();
        if count > 0 {
            let names: Vec<&str> = distinct(others.iter().filter_map(|other| other.operator()));
            let same_name: bool = names.iter().all(|name| Some(*name) == first.operator());
            let names: String =
                if same_name { String::new() } else { format!(": {}", listed(&names, MAX_NAMED)) };
            let more: String = counted(count, "more operator");
            notes.push((
                "note",
                format!("{more} fail{} for the same reason{names}", verb_ending(count)),
            ));
        }
        (finding, notes)
    }

    /// The place where the cause enters stands for all that follow from it.
    fn at_origin<'r>(&self, group: &Group<'r>, origin: &'r Origin) -> (Finding<'r>, Notes) {
        let first: Finding<'r> = self.finding(group.diagnostics[0]);
        let count: usize =
            distinct(group.diagnostics.iter().map(|diagnostic| diagnostic.op())).len();
        let codes: Vec<&str> =
            distinct(group.diagnostics.iter().map(|diagnostic| diagnostic.code()));
        let mut notes: Notes = vec![(
            "help",
            format!("to check the rest meanwhile, pass `--allow {}`", codes.join(",")),
        )];
        let (operators, ending) = (counted(count, "operator"), verb_ending(count));
        notes.push(("note", format!("{operators} fail{ending} for this reason")));
        notes.push(("first", at(&first.message, &first.place)));
        let others: &[&Origin] = &group.origins[1..];
        for other in others.iter().take(MAX_NAMED - 1) {
            notes.push(("also", at(other.message(), &self.locator.origin(self.model, other))));
        }
        if others.len() >= MAX_NAMED {
            let more: String = counted(others.len() + 1 - MAX_NAMED, "more place");
            notes.push(("also", format!("{more}, which `--all` lists")));
        }
        let place: Place = self.locator.origin(self.model, origin);
        (
            Finding { message: origin.message().into(), place, types: None, rule: None, ..first },
            notes,
        )
    }
}

/// A note on where the cause enters, unless that is where the finding is.
fn cause_of(finding: &Finding<'_>) -> Notes {
    let elsewhere = finding.origin.iter().filter(|cause| {
        (cause.place.offset, cause.place.index) != (finding.place.offset, finding.place.index)
    });
    elsewhere.map(|cause| ("cause", at(cause.message, &cause.place))).collect()
}

fn at(message: &str, place: &Place) -> String {
    place.brief().map_or_else(|| message.to_owned(), |brief| format!("{message} ({brief})"))
}

/// Each item once, in the order of first appearance.
fn distinct<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen: HashSet<T> = HashSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}
