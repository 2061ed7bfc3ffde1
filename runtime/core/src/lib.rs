//! Tells whether an ML model fits a hardware target, and if not, exactly why.
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod graph;
pub mod ops;
pub mod rewrite;
pub mod target;
