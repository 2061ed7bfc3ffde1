//! Remembers the forms of operators that passed, since models repeat their layers.
//!
//! An operator of a known form needs only the rules that read the data of its tensors.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use opfit_schema::eval::{Scratch, Value};
use opfit_schema::limits::MAX_VARIABLES;
use opfit_schema::tosa::{ElementId, Op, set_bits};

use super::form::MAX_WORDS;

/// More forms than these are forgotten, so that the memo's memory is bounded.
const CAPACITY: usize = 14_000;

pub(super) struct Memo {
    known: HashTable<Known>,
    /// The words of each form, after one that holds their number in its low byte. Above that
    /// stands the position of its binding plus one, or else zero.
    words: Vec<u32>,
    bindings: Vec<Binding>,
    symbols: Vec<Value>,
    /// How many words have been forgotten.
    forgotten: usize,
    /// One for each word of a form. They are random, so that no file can choose forms that collide.
    weights: [u64; MAX_WORDS],
}

/// A form that has passed, as its position among the words.
#[derive(Clone, Copy)]
pub(super) struct Known(u32);

/// The rules that read data when a form passed, and what they need of it.
struct Binding {
    data_rules: u64,
    variables: [Option<ElementId>; MAX_VARIABLES],
    symbols: usize,
}

impl Memo {
    pub(super) fn new() -> Self {
        let random = DefaultHashBuilder::default();
        Self {
            known: HashTable::new(),
            words: Vec::new(),
            bindings: Vec::new(),
            symbols: Vec::new(),
            forgotten: 0,
            weights: core::array::from_fn(|index| random.hash_one(index)),
        }
    }

    pub(super) fn clear(&mut self) {
        self.forgotten += self.words.len();
        self.known.clear();
        self.words.clear();
        self.bindings.clear();
        self.symbols.clear();
    }

    // The words of a form have just been stored, and a wider load of them would have to wait. So
    // they are hashed and compared one at a time.
    #[inline(always)]
    pub(super) fn find(&self, form: &[u32]) -> Option<Known> {
        let same = |known: &Known| {
            let other: &[u32] = known.form(&self.words);
            other.len() == form.len() && other.iter().zip(form).all(|(a, b)| a == b)
        };
        self.known.find(hash(&self.weights, form), same).copied()
    }

    /// Notes that an operator has passed, with its symbols still in `scratch`.
    pub(super) fn insert(
        &mut self,
        form: &[u32],
        row: &Op,
        scratch: &Scratch,
        data_rules: u64,
    ) -> Known {
        if self.known.len() == CAPACITY {
            self.clear();
        }
        let (known, mut head): (Known, usize) = (Known(self.words.len() as u32), form.len());
        if data_rules != 0 {
            let (variables, symbols) = (scratch.elements(), self.symbols.len());
            self.bindings.push(Binding { data_rules, variables, symbols });
            self.symbols
                .extend(set_bits(row.data_symbols).map(|index| scratch.symbol(index as u8)));
            head |= self.bindings.len() << 8;
        }
        self.words.push(head as u32);
        self.words.extend(form);
        let rehash = |known: &Known| hash(&self.weights, known.form(&self.words));
        *self.known.insert_unique(hash(&self.weights, form), known, rehash).get()
    }

    /// A number that no other form has had, even before the memo was cleared.
    pub(super) fn serial(&self, known: Known) -> usize {
        self.forgotten + known.0 as usize
    }

    pub(super) fn has_data_rules(&self, known: Known) -> bool {
        self.words[known.0 as usize] >> 8 != 0
    }

    /// Puts back what the rules that read data need, and tells which they are.
    #[inline]
    pub(super) fn restore(&self, known: Known, row: &Op, scratch: &mut Scratch) -> u64 {
        let binding: &Binding = &self.bindings[(self.words[known.0 as usize] >> 8) as usize - 1];
        scratch.forget_data();
        for (variable, id) in (0..row.variables.len() as u8).zip(binding.variables) {
            *scratch.variable_mut(variable) = id.map_or(Value::Unknown, Value::from);
        }
        for (index, &value) in set_bits(row.data_symbols).zip(&self.symbols[binding.symbols..]) {
            *scratch.symbol_mut(index as u8) = value;
        }
        binding.data_rules
    }
}

#[inline(always)]
fn hash(weights: &[u64; MAX_WORDS], form: &[u32]) -> u64 {
    let terms = form.iter().zip(weights).map(|(&word, weight)| weight.wrapping_mul(word.into()));
    let sum: u64 = terms.fold(0, u64::wrapping_add);
    // The table takes the position from the low bits, and only the high ones depend on every bit.
    sum ^ sum >> 32
}

impl Known {
    #[inline(always)]
    fn form(self, words: &[u32]) -> &[u32] {
        let at: usize = self.0 as usize;
        &words[at + 1..][..usize::from(words[at] as u8)]
    }
}
