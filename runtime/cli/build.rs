//! Links the program so that it starts sooner, since starting is most of a small check.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |key: &str| env::var(key).unwrap_or_default();
    if setting("CARGO_CFG_TARGET_OS") != "linux" || setting("CARGO_CFG_TARGET_ENV") != "gnu" {
        return;
    }
    // Loading GCC's unwinder as a library takes a tenth of the time.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    // Relocating the tables takes a seventh, so the program lies at a fixed address unless its
    // builder has chosen how to link it.
    let flags: String = setting("CARGO_ENCODED_RUSTFLAGS");
    if !flags.contains("relocation-model") && !flags.contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
