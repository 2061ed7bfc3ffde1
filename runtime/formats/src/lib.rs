//! Reads MLIR text, MLIR bytecode and `.tosa` files into opfit's graph.
#![forbid(unsafe_code)]

mod bytecode;
mod error;
mod flatbuffer;
mod literal;
mod model;
mod print;
mod reader;
mod text;
mod trail;

pub use error::{ReadError, ReadErrorKind};
pub use model::{Format, Model};
pub use print::{PrintError, Syntax};
pub use reader::{Reader, read};
pub use text::context::parse_type;
