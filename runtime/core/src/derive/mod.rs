//! What the fields of a type that derives [`TosaOp`](macro@crate::TosaOp) implement.
//!
//! ```
//! use opfit::check::ValueType;
//! use opfit::{Checker, TosaOp};
//!
//! #[derive(TosaOp)]
//! struct Abs<T> {
//!     input1: T,
//!     output: T,
//! }
//!
//! let tensor = ValueType::tensor("f32", &[2, 3]);
//! let mut checker = Checker::new("TOSA-1.0+INT+8k".parse()?);
//! let reasons = checker.check_operator(&Abs { input1: tensor, output: tensor }).unwrap_err();
//! assert_eq!(reasons[0].code(), "missing-profile");
//! # Ok::<(), opfit::target::TargetError>(())
//! ```

mod attribute;
#[doc(hidden)]
pub mod support;
mod tosa_op;
mod value;

pub use attribute::{AttributeField, kind};
pub use tosa_op::{TosaOp, Within};
pub use value::{Region, Value};
