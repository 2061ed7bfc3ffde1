//! A tiny compiler for an imaginary NPU. opfit's library guide is built on it.

pub mod dialect;
pub mod eager;
pub mod ir;
pub mod target;
