//! Reads MLIR text, MLIR bytecode and `.tosa` files into opfit's graph.
#![forbid(unsafe_code)]

mod bytecode;
mod error;
mod flatbuffer;
mod literal;
mod model;
mod reader;
mod text;
mod trail;

pub use error::{ReadError, ReadErrorKind};
pub use model::{Format, Model};
pub use reader::{Reader, read};
