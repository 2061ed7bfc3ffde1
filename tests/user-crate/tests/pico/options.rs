//! The simulator as a target kind.

use opfit::TargetOptions;
use opfit::target::{TargetError, TargetKindRegistry};
use pico::target::PicoSim;

#[test]
fn every_spelling_gives_the_struct() -> Result<(), TargetError> {
    let registry = TargetKindRegistry::new();
    let sim = PicoSim::parse(&registry, "pico-sim -clock=400")?;
    assert_eq!(sim, PicoSim { clock: 400, cores: 2, trace: None });

    let json = r#"{"kind": "pico-sim", "clock": 50, "cores": 8, "trace-file": "run.log"}"#;
    let traced = PicoSim::parse(&registry, json)?;
    assert_eq!(traced, PicoSim { clock: 50, cores: 8, trace: Some("run.log".into()) });
    assert_eq!(traced.to_target(&registry)?, registry.parse(json)?);
    Ok(())
}

#[test]
fn doc_comments_describe_the_kind() {
    let kind = TargetKindRegistry::new().register::<PicoSim>().unwrap();
    assert_eq!(kind.doc(), "The simulator of the pico.");
    assert_eq!(kind.default_keys(), ["pico", "cpu"]);
    assert_eq!(kind.option("cores").unwrap().doc(), "Cores that work at once.");
}

#[test]
fn a_bad_option_is_named() {
    for (text, named) in [
        ("pico-sim", "clock"),
        ("pico-sim -clock=1 -cores=300", "cores"),
        ("pico-sim -clock=1 -coers=3", "coers"),
    ] {
        let error = PicoSim::parse(&TargetKindRegistry::new(), text).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
}
