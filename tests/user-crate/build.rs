//! Compiles in a vendor's file without a macro.

fn main() -> Result<(), opfit_codegen::Error> {
    opfit_codegen::load_vendor("targets/pico-lite.toml", &opfit::TOSA)?.write_to_out_dir("lite.rs")
}
