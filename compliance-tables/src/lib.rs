//! opfit's tables, as the generator wrote them from the TOML files of this crate.
#![no_std]

mod tosa {
    include!(concat!(env!("OUT_DIR"), "/tosa.rs"));
}

pub use tosa::TOSA;
