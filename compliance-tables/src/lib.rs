//! opfit's tables, as the generator wrote them from the TOML files of this crate.
#![no_std]

/// Everything that is known of TOSA.
pub static TOSA: opfit_schema::tosa::Tables = opfit_schema::tosa::Tables {
    versions: &[],
    limits: &[],
    levels: &[],
    features: &[],
    aliases: &[],
    floats: &[],
    elements: &[],
    enums: &[],
    ops: &[],
    retired: &[],
    codes: &[],
};
