//! The bar on a terminal that says how far a long run has got.
//!
//! A library of progress bars would link the C library's mathematics, and loading that takes a
//! tenth of the time and memory of a small check.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::terminal;

/// How long to wait for work before the bar is looked at again.
pub(crate) const FRAME: Duration = Duration::from_millis(100);
/// A run that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
/// Few enough for a narrow terminal, where a bar that wraps could not be taken away.
const CELLS: usize = 20;

pub(crate) struct Progress {
    total: usize,
    /// When the bar may first show; `None` if standard error is no terminal.
    from: Option<Instant>,
    shown: String,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        let from: Option<Instant> = io::stderr().is_terminal().then(|| Instant::now() + PATIENCE);
        Self { total, from, shown: String::new() }
    }

    pub(crate) fn show(&mut self, done: usize) {
        if self.from.is_some_and(|from| Instant::now() >= from) {
            let filled: String = "#".repeat(CELLS * done / self.total.max(1));
            self.shown = format!("[{filled:CELLS$}] {done} of {} files", self.total);
            terminal::to_stderr(format!("\r{}", self.shown).as_bytes());
        }
    }

    /// Takes the bar away, so that something else can be printed.
    pub(crate) fn hide(&mut self) {
        if !self.shown.is_empty() {
            terminal::to_stderr(format!("\r{:1$}\r", "", self.shown.len()).as_bytes());
            self.shown.clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}
