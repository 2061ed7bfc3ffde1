//! Fuzzes every spelling of a target.
#![no_main]

use opfit::target::{Target, TargetEnv, TargetKindRegistry};

libfuzzer_sys::fuzz_target!(|text: &str| {
    std::hint::black_box(text.parse::<TargetEnv>().is_ok());
    let registry: &TargetKindRegistry = TargetKindRegistry::global();
    let Ok(target) = registry.parse(text) else { return };
    let again: Target = registry.parse(&target.to_string()).expect("a printed target parses");
    assert_eq!(again.to_string(), target.to_string());
});
