//! The numbers of the last operator that met all its rules. Where the next has some of the same, as
//! layers have their strides and pads, the rules about those hold again.

use core::ptr;

use opfit_schema::eval::{Scratch, Value};
use opfit_schema::limits::MAX_SYMBOLS;
use opfit_schema::tosa::{Op, Rule};
use smallvec::SmallVec;

#[derive(Debug, Default)]
pub(super) struct Previous {
    row: Option<&'static Op>,
    rules: &'static [Rule],
    symbols: SmallVec<[Value; MAX_SYMBOLS]>,
}

impl Previous {
    /// The symbols that differ, one bit for each; `None` if it met other rules than these.
    #[inline]
    pub(super) fn changes(&self, row: &Op, rules: &[Rule], scratch: &Scratch) -> Option<u64> {
        let differ = self
            .symbols
            .iter()
            .zip(scratch.symbols(row.symbol_count))
            .rev()
            .map(|(old, new)| old != new);
        (ptr::eq(self.row?, row) && ptr::eq(self.rules, rules))
            .then(|| differ.fold(0, |bits, bit| bits << 1 | u64::from(bit)))
    }

    pub(super) fn note(&mut self, row: &'static Op, rules: &'static [Rule], scratch: &Scratch) {
        (self.row, self.rules) = (Some(row), rules);
        self.symbols.clear();
        self.symbols.extend_from_slice(scratch.symbols(row.symbol_count));
    }
}
