//! The generated source is faithful to the tables.

use opfit_codegen::{Source, tosa};

#[test]
fn compiled_in_rows_equal_loaded_rows() {
    let loaded = tosa::load(&Source::read_folder("tosa".as_ref()).unwrap()).unwrap();
    assert!(loaded.tables == opfit_tables::TOSA);
}
