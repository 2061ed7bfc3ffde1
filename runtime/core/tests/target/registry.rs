//! Kinds, options and tags that a program adds.

use opfit::target::{
    KindOption, OptionField, OptionType, OptionValue, Target, TargetError, TargetErrorKind,
    TargetKindRegistry, TargetOptions,
};

fn lanes(default: i64) -> KindOption {
    KindOption::new("lanes", OptionType::Int).with_default(default)
}

#[test]
fn a_new_kind_has_the_standard_options_and_stays_the_same() {
    let registry = TargetKindRegistry::new();
    assert_eq!(registry.get("dsp"), None);
    let first = registry.register_or_get("dsp").unwrap().kind().clone();
    let options: Vec<String> =
        first.options().iter().map(|o| format!("{}: {}", o.name(), o.value_type())).collect();
    assert_eq!(
        options.join(", "),
        "kind: str, tag: str, keys: Array<str>, device: str, model: str, libs: Array<str>, \
         host: target.Target, from_device: int, target_device_type: int"
    );
    assert_eq!(first.device_type(), 1);
    registry.register_or_get("dsp").unwrap().add_option(lanes(4)).unwrap();
    let again = registry.register_or_get("DSP").unwrap().add_option(lanes(4)).unwrap();
    assert_eq!(again.kind(), &first);
    assert_eq!(again.kind().own_options(), [lanes(4)]);
    assert_eq!(registry.list_target_kind_options("dsp").unwrap().len(), 10);
    assert_eq!(registry.list_target_kinds().iter().filter(|name| *name == "dsp").count(), 1);
}

#[test]
fn a_built_in_kind_gains_options_in_one_registry_only() {
    let registry = TargetKindRegistry::new();
    registry.register_or_get("cuda").unwrap().add_option(lanes(4)).unwrap();
    let target = registry.parse("nvidia/nvidia-a100").unwrap();
    assert_eq!((target.get_int("lanes"), target.device_type()), (Some(4), 2));
    assert!(TargetKindRegistry::new().parse("cuda -lanes=1").is_err());
}

#[test]
fn conflicting_declarations_are_errors() {
    let registry = TargetKindRegistry::new();
    let cuda = || registry.register_or_get("cuda").unwrap();
    cuda().add_option(lanes(4)).unwrap().set_device_type(2).unwrap();
    registry.register_tag("acme/one", "cuda -lanes=1").unwrap();
    registry.register_tag("acme/one", r#"{"lanes": 1, "kind": "cuda"}"#).unwrap();
    for (result, message) in [
        (cuda().add_option(lanes(8)).map(drop), "`lanes` as `int` with the default 4, not `int`"),
        (cuda().add_option(KindOption::new("model", OptionType::Int)).map(drop), "as `str`"),
        (cuda().set_device_type(3).map(drop), "the device type 2, not 3"),
        (cuda().set_default_keys(["x"]).map(drop), "the default keys"),
        (cuda().set_doc("Other").map(drop), "the description"),
        (registry.register_tag("acme/one", "cuda"), "already names another target"),
        (registry.register_tag("arm/pynq", "cuda"), "already names another target"),
        (registry.register_tag("llvm", "cuda"), "already names a kind"),
        (registry.register_tag("one", "c").and(registry.register_or_get("one").map(drop)), "a tag"),
    ] {
        let error = result.unwrap_err();
        assert!(error.kind() == TargetErrorKind::Conflict, "{error}");
        assert!(error.message().contains(message), "{error}");
    }
    assert_eq!(registry.parse("acme/one").unwrap().get_int("lanes"), Some(1));
}

#[test]
fn what_no_target_could_use_is_not_declared() {
    let registry = TargetKindRegistry::new();
    for name in ["", "a b", "{", "-x", "a=b", "tosa-1.0"] {
        assert!(registry.register_or_get(name).is_err(), "{name}");
        assert!(registry.register_tag(name, "c").is_err(), "{name}");
    }
    assert!(registry.register_tag("acme/bad", "c -nope").is_err());
    assert_eq!(registry.list_tags().len(), 287);
    for option in [lanes(1).with_default("x"), bool::option("a b"), bool::option("feature.x")] {
        assert!(registry.register_or_get("c").unwrap().add_option(option).is_err());
    }
}

#[cfg(feature = "std")]
#[test]
fn threads_share_the_global_registry() {
    std::thread::scope(|scope| {
        for thread in 0..8 {
            scope.spawn(move || {
                let kind = TargetKindRegistry::global().register_or_get("shared").unwrap();
                let own = KindOption::new(format!("from{thread}"), OptionType::Bool);
                kind.add_option(lanes(4)).unwrap().add_option(own).unwrap();
                Target::parse(&format!("shared -from{thread}")).unwrap();
            });
        }
    });
    assert_eq!(TargetKindRegistry::global().get("shared").unwrap().own_options().len(), 9);
}

#[derive(Debug, PartialEq)]
struct Dsp {
    chip: String,
    lanes: u8,
    peer: Option<Target>,
}

impl TargetOptions for Dsp {
    const KIND: &str = "dsp";
    const DEVICE_TYPE: Option<i32> = Some(12);

    fn options() -> Vec<KindOption> {
        vec![String::option("chip"), lanes(4), <Option<Target>>::option("peer")]
    }

    fn read(target: &Target) -> Result<Self, TargetError> {
        let (chip, lanes) = (target.field("chip")?, target.field("lanes")?);
        Ok(Self { chip, lanes, peer: target.field("peer")? })
    }

    fn values(&self) -> Vec<(&'static str, Option<OptionValue>)> {
        let Self { chip, lanes, peer } = self;
        vec![("chip", chip.to_value()), ("lanes", lanes.to_value()), ("peer", peer.to_value())]
    }
}

#[test]
fn a_struct_is_a_kind() {
    let registry = TargetKindRegistry::new();
    for (text, peer) in [("dsp -chip=v1", None), ("dsp -chip=v1 -peer=c", Some(crate::parse("c")))]
    {
        let dsp = Dsp::parse(&registry, text).unwrap();
        assert_eq!(dsp, Dsp { chip: "v1".into(), lanes: 4, peer });
        assert_eq!(dsp.to_target(&registry), registry.parse(text));
    }
    let refusal = |text| Dsp::parse(&registry, text).unwrap_err().to_string();
    assert!(refusal("dsp").starts_with("kind `dsp` needs the option `chip`"));
    assert_eq!(refusal("llvm"), "expected kind `dsp`, not `llvm`");
    assert_eq!(
        refusal("dsp -chip=v1 -lanes=256"),
        "option `lanes` cannot be 256; expected a number from 0 to 255"
    );
}

#[test]
fn a_struct_that_conflicts_declares_nothing() {
    let registry = TargetKindRegistry::new();
    registry.register_or_get("dsp").unwrap().add_option(lanes(8)).unwrap();
    assert_eq!(registry.register::<Dsp>().unwrap_err().kind(), TargetErrorKind::Conflict);
    let kind = registry.get("dsp").unwrap();
    assert_eq!((kind.own_options(), kind.device_type()), (&[lanes(8)][..], 1));
}
