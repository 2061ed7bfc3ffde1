//! Derive macros of opfit. Use them through the `derive` feature of the `opfit` crate.
