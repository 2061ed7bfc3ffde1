//! The flat pools that rules point into.
//!
//! Rules hold positions, not references: each reference in a static costs a program 24 bytes of
//! relocation, and the loader the work of applying it.

use core::marker::PhantomData;
use core::ops::Range;

use super::{Capabilities, Expr, ExprId, Loop, Piece, Tensor};

/// A run of `T` in a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run<T> {
    /// Where it starts.
    pub start: u16,
    /// How long it is.
    pub len: u16,
    of: PhantomData<T>,
}

impl<T> Run<T> {
    /// No `T` at all.
    pub const EMPTY: Self = Self::new(0, 0);

    /// The run of `len` from `start`.
    pub const fn new(start: u16, len: u16) -> Self {
        Self { start, len, of: PhantomData }
    }

    fn range(self) -> Range<usize> {
        self.start.into()..usize::from(self.start) + usize::from(self.len)
    }
}

/// A stretch of a pool's text: its start and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Words(pub u32, pub u32);

impl Words {
    /// No text.
    pub const EMPTY: Self = Self(0, 0);
}

/// The parts of the rules of the TOSA tables, or of one vendor. Equal parts are kept once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is read through the method of its name")]
pub struct Pool {
    pub exprs: &'static [Expr],
    pub numbers: &'static [ExprId],
    pub tensors: &'static [Tensor],
    pub loops: &'static [Loop],
    pub pieces: &'static [Piece],
    pub ways: &'static [Capabilities],
    pub text: &'static str,
}

impl Pool {
    /// The pool of no rules.
    pub const EMPTY: Self = Self {
        exprs: &[],
        numbers: &[],
        tensors: &[],
        loops: &[],
        pieces: &[],
        ways: &[],
        text: "",
    };

    /// An expression that is no leaf.
    #[inline]
    pub fn expr(&self, id: ExprId) -> &'static Expr {
        &self.exprs[id.position()]
    }

    /// The numbers that a call takes.
    #[inline]
    pub fn numbers(&self, run: Run<ExprId>) -> &'static [ExprId] {
        &self.numbers[run.range()]
    }

    /// The tensors that a call takes.
    #[inline]
    pub fn tensors(&self, run: Run<Tensor>) -> &'static [Tensor] {
        &self.tensors[run.range()]
    }

    /// A rule's loops.
    #[inline]
    pub fn loops(&self, run: Run<Loop>) -> &'static [Loop] {
        &self.loops[run.range()]
    }

    /// A message.
    pub fn pieces(&self, run: Run<Piece>) -> &'static [Piece] {
        &self.pieces[run.range()]
    }

    /// The targets that may break a rule.
    pub fn ways(&self, run: Run<Capabilities>) -> &'static [Capabilities] {
        &self.ways[run.range()]
    }

    /// Some text.
    pub fn text(&self, words: Words) -> &'static str {
        &self.text[words.0 as usize..words.1 as usize]
    }
}
