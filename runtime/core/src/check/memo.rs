//! Remembers the forms of operators that passed, since models repeat their layers.
//!
//! A form is all that the checker can see of an operator, except the data of its tensors. An
//! operator of a known form needs only the rules that read such data.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use opfit_schema::eval::{Scratch, Value};
use opfit_schema::limits::MAX_VARIABLES;
use opfit_schema::tosa::{ElementId, Op, Trait, set_bits};

use crate::graph::{Attribute, Graph, NamedAttribute, OpId, Type, ValueId};

/// More forms than these are forgotten, so that the memo's memory is bounded.
const CAPACITY: usize = 14_000;
const LONGEST_FORM: usize = 64;

#[derive(Default)]
pub(super) struct Memo {
    /// The form of the operator in hand.
    form: Vec<u32>,
    hash: u64,
    known: HashTable<Known>,
    words: Vec<u32>,
    symbols: Vec<Value>,
    hasher: DefaultHashBuilder,
}

/// A form, and what binding it gave.
#[derive(Clone, Copy)]
pub(super) struct Known {
    words: u32,
    len: u16,
    symbols: u32,
    variables: [Option<ElementId>; MAX_VARIABLES],
}

impl Memo {
    pub(super) fn clear(&mut self) {
        self.known.clear();
        self.words.clear();
        self.symbols.clear();
    }

    /// Takes an operator in hand. `None` if its check reads more than a form holds.
    #[inline]
    pub(super) fn take(
        &mut self,
        graph: &Graph<'_>,
        op: OpId,
        row: &Op,
        nesting: usize,
    ) -> Option<()> {
        let computes: bool = row.computes.is_some() && !row.traits.has(Trait::Constant);
        if computes
            || !graph.regions(op).is_empty()
            || row.traits.has(Trait::UsesVariable)
            || row.traits.has(Trait::DeclaresVariable)
        {
            return None;
        }
        let (operands, results, form) = (graph.operands(op), graph.results(op), &mut self.form);
        if operands.len() + results.len() + graph.attributes(op).len() > LONGEST_FORM {
            return None;
        }
        form.clear();
        form.extend([
            graph.ops[op.index()].name.index() as u32,
            (nesting << 16 | operands.len() << 8 | results.len()) as u32,
        ]);
        for &operand in operands {
            form.extend([graph.type_of(operand).index() as u32, constant(graph, operand)?]);
        }
        form.extend(results.map(|result| graph.type_of(result).index() as u32));
        for entry in graph.attributes(op) {
            form.extend(attribute(graph, row, entry));
        }
        self.hash = self.hasher.hash_one(&form[..]);
        Some(())
    }

    /// The form in hand, if an operator of that form has passed.
    #[inline]
    pub(super) fn find(&self) -> Option<Known> {
        self.known.find(self.hash, |known| known.form(&self.words) == self.form).copied()
    }

    /// Notes that the operator in hand has passed, with its symbols still in `scratch`.
    pub(super) fn insert(&mut self, row: &Op, scratch: &Scratch) {
        if self.known.len() == CAPACITY {
            self.clear();
        }
        let known = Known {
            words: self.words.len() as u32,
            len: self.form.len() as u16,
            symbols: self.symbols.len() as u32,
            variables: scratch.variables.map(Value::element),
        };
        self.words.extend(&self.form);
        self.symbols.extend(set_bits(row.data_symbols).map(|index| scratch.symbols[index]));
        self.known
            .insert_unique(self.hash, known, |known| self.hasher.hash_one(known.form(&self.words)));
    }

    /// Puts back what the rules that read data need.
    #[inline]
    pub(super) fn restore(&self, known: Known, row: &Op, scratch: &mut Scratch) {
        scratch.reset(row.symbols.len());
        scratch.variables =
            known.variables.map(|id| id.map_or(Value::Unknown, |id| Value::Int(id.0.into())));
        for (index, &value) in
            set_bits(row.data_symbols).zip(&self.symbols[known.symbols as usize..])
        {
            scratch.symbols[index] = value;
        }
    }
}

impl Known {
    fn form<'w>(&self, words: &'w [u32]) -> &'w [u32] {
        &words[self.words as usize..][..self.len.into()]
    }
}

/// 0 for a value that arrives at run time, 1 for a constant tensor, and for a constant shape the
/// handle of its entries. `None` for a computed shape.
#[inline]
fn constant(graph: &Graph<'_>, value: ValueId) -> Option<u32> {
    let Some((op, row)) = graph.producer(value).and_then(|op| Some((op, graph.name(op).row()?)))
    else {
        return Some(0);
    };
    match graph.attributes(op) {
        _ if !row.traits.has(Trait::Constant) => row.computes.is_none().then_some(0),
        _ if matches!(graph.ty(graph.type_of(value)), Type::Tensor { .. }) => Some(1),
        [entries] if row.attributes.first()?.name == graph.key(entries.key) => {
            Some(entries.value.index() as u32 + 2)
        }
        _ => None,
    }
}

/// An attribute by its handle, since readers share equal ones. A constant tensor goes by its type
/// instead, if its data is as long as that type asks.
#[inline]
fn attribute(graph: &Graph<'_>, row: &Op, entry: &NamedAttribute) -> [u32; 2] {
    let key: u32 = 2 * entry.key.index() as u32;
    match graph.attribute(entry.value) {
        data @ (Attribute::Elements(ty, ..) | Attribute::Resource(ty, _))
            if row.computes.is_none()
                && graph.elements(data).is_none_or(|data| data.has_right_length()) =>
        {
            [key + 1, ty.index() as u32]
        }
        _ => [key, entry.value.index() as u32],
    }
}
