//! A vendor's file gives the same results by macro, by build script and at run time.

use std::error::Error;

use opfit::target::{TargetEnv, TargetKindRegistry, Vendor};
use opfit::{Checker, Report, include_tables};
use pico::target::{PICO, lite};

use crate::codes;

const MODEL: &[u8] = include_bytes!("model.mlir");

fn check(target: TargetEnv) -> Result<Report, Box<dyn Error>> {
    let model = opfit_formats::read(MODEL)?;
    let report = Checker::new(target).check(model.graph());
    Ok(report)
}

fn check_with(vendor: &'static Vendor, options: &str) -> Report {
    let registry = TargetKindRegistry::new();
    let kind = registry.register_vendor(vendor).unwrap();
    let target = registry.parse(&format!("{} {options}", kind.name())).unwrap();
    check(TargetEnv::from_target(&target).unwrap()).unwrap()
}

fn load(file: &str) -> Result<&'static Vendor, opfit_codegen::Error> {
    let vendor = opfit_codegen::load_vendor(file, &opfit::TOSA)?.vendor();
    Ok(vendor)
}

#[test]
fn the_model_fits_what_the_vendor_narrows() {
    let report = check("TOSA-1.0+INT+int16+8k".parse().unwrap()).unwrap();
    assert_eq!(report.diagnostics(), []);
}

#[test]
fn compiled_in_and_loaded_tables_agree() {
    for (file, compiled) in [
        ("targets/pico.toml", PICO),
        ("targets/pico-lite.toml", lite::TARGET),
        ("targets/pico-lite.toml", include_tables!("../../targets/pico-lite.toml")),
    ] {
        let loaded = load(file).unwrap();
        assert_eq!(compiled, loaded);
        for options in ["", "-weight_buffer=1", "-weight_buffer=100000"] {
            let (compiled, loaded) = (check_with(compiled, options), check_with(loaded, options));
            assert!(!compiled.fits());
            assert_eq!(compiled.diagnostics(), loaded.diagnostics());
        }
    }
}

#[test]
fn every_kind_of_narrowing_is_among_them() {
    let found = |vendor, options| codes(check_with(vendor, options).diagnostics());
    assert_eq!(
        found(PICO, ""),
        ["vendor-types", "vendor-operator", "pico-classes", "vendor-operator"]
    );
    let mut further = found(lite::TARGET, "");
    further.retain(|code| !found(PICO, "").contains(code));
    further.dedup();
    assert_eq!(further, ["pico-weights", "level-limit"]);
}
