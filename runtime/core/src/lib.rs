//! Tells whether an ML model fits a hardware target, and if not, exactly why.
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[cfg(feature = "std")]
pub mod amdgpu;
pub mod check;
pub mod compliance;
#[cfg(feature = "std")]
pub mod context;
#[cfg(feature = "derive")]
pub mod derive;
pub mod graph;
pub mod ops;
pub mod rewrite;
pub mod target;

pub use check::{Checker, Diagnostic, Operator, Report, Severity};
pub use compliance::{Compliance, ComplianceError, TypeInfo};
/// The built-in TOSA tables, which `opfit_codegen::load_vendor` takes as its base.
pub use opfit_tables::TOSA;
// One import brings each derive and its trait.
#[cfg(all(feature = "derive", feature = "std"))]
pub use {context::DialectType, opfit_macros::DialectType};
#[cfg(feature = "derive")]
pub use {
    derive::TosaOp,
    opfit_macros::{DialectOp, TargetOptions, TosaOp, include_tables},
    ops::DialectOp,
    target::TargetOptions,
};

/// The row types, for generated code.
#[doc(hidden)]
pub mod __rows {
    pub use opfit_schema::float::*;
    pub use opfit_schema::tosa::*;
}
