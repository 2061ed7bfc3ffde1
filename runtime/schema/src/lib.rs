//! The shape of opfit's tables, shared by the generator that fills them and the runtime that
//! reads them.
//!
//! This crate is an implementation detail: its items change with the tables, and only `opfit`'s
//! own API is stable. Rows are `Copy` and borrow for `'static`. A table loaded at run time stays
//! for the rest of the process, so one shape serves compiled-in and loaded tables.
#![no_std]

extern crate alloc;

pub mod dialect;
pub mod eval;
pub mod float;
pub mod kind;
pub mod limits;
pub mod quote;
pub mod spelling;
pub mod suggest;
pub mod tosa;
