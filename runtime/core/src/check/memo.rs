//! Remembers the forms of operators that passed, since models repeat their layers.
//!
//! An operator of a known form needs only the rules that read the data of its tensors.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use opfit_schema::eval::{Scratch, Value};
use opfit_schema::limits::MAX_VARIABLES;
use opfit_schema::tosa::{ElementId, Op, set_bits};

use super::form::Form;
use crate::graph::{Graph, OpId};

/// More forms than these are forgotten, so that the memo's memory is bounded.
const CAPACITY: usize = 14_000;

#[derive(Default)]
pub(super) struct Memo {
    /// The form of the operator in hand.
    form: Form,
    hash: u64,
    known: HashTable<Known>,
    words: Vec<u64>,
    symbols: Vec<Value>,
    hasher: DefaultHashBuilder,
}

/// A form, and what binding it gave.
#[derive(Clone, Copy)]
pub(super) struct Known {
    words: u32,
    len: u16,
    symbols: u32,
    /// The rules that read data when it passed.
    pub(super) data_rules: u64,
    variables: [Option<ElementId>; MAX_VARIABLES],
}

impl Memo {
    pub(super) fn clear(&mut self) {
        self.known.clear();
        self.words.clear();
        self.symbols.clear();
    }

    /// Takes an operator in hand. `None` if it has no form.
    #[inline]
    pub(super) fn take(
        &mut self,
        graph: &Graph<'_>,
        op: OpId,
        row: &Op,
        nesting: usize,
    ) -> Option<()> {
        self.form.describe(graph, op, row, nesting)?;
        self.hash = self.hasher.hash_one(self.form.words());
        Some(())
    }

    /// The form in hand, if an operator of that form has passed.
    #[inline]
    pub(super) fn find(&self) -> Option<Known> {
        self.known.find(self.hash, |known| known.form(&self.words) == self.form.words()).copied()
    }

    /// Notes that the operator in hand has passed, with its symbols still in `scratch`.
    pub(super) fn insert(&mut self, row: &Op, scratch: &Scratch, data_rules: u64) {
        if self.known.len() == CAPACITY {
            self.clear();
        }
        let known = Known {
            words: self.words.len() as u32,
            len: self.form.words().len() as u16,
            symbols: self.symbols.len() as u32,
            data_rules,
            variables: scratch.variables.map(Value::element),
        };
        self.words.extend(self.form.words());
        if data_rules != 0 {
            self.symbols.extend(set_bits(row.data_symbols).map(|index| scratch.symbols[index]));
        }
        self.known
            .insert_unique(self.hash, known, |known| self.hasher.hash_one(known.form(&self.words)));
    }

    /// Puts back what the rules that read data need.
    #[inline]
    pub(super) fn restore(&self, known: Known, row: &Op, scratch: &mut Scratch) {
        scratch.reset(row.symbols.len());
        scratch.variables = known.variables.map(|id| id.map_or(Value::Unknown, Value::from));
        for (index, &value) in
            set_bits(row.data_symbols).zip(&self.symbols[known.symbols as usize..])
        {
            scratch.symbols[index] = value;
        }
    }
}

impl Known {
    fn form<'w>(&self, words: &'w [u64]) -> &'w [u64] {
        &words[self.words as usize..][..self.len.into()]
    }
}
