//! `Compliance`, which looks at element types alone.

use opfit::compliance::Condition;
use opfit::{Compliance, TypeInfo};

use crate::{conv2d, target, unary};

#[test]
fn profiles_and_extensions_are_judged_apart() {
    let (compliance, int) = (Compliance::new(), target("TOSA-1.0+INT+8k"));
    let (float, brain) = (unary("tosa.abs", "f32", "f32"), unary("tosa.abs", "bf16", "bf16"));
    assert!(compliance.check_profile(&float, &int).is_err());
    assert!(compliance.check_extension(&float, &int).is_ok());
    assert!(compliance.check_profile(&brain, &int).is_ok());
    let error = compliance.check_extension(&brain, &int).unwrap_err();
    assert_eq!(error.to_string(), "tosa.abs needs all of [bf16] from 1.0");
    assert!(compliance.check_profile_or_extension(&brain, &int).is_err());
    assert!(compliance.check_profile_or_extension(&brain, &target("TOSA-1.0+FP+bf16")).is_ok());
}

#[test]
fn conditions_are_any_or_all_and_gated_by_version() {
    let compliance = Compliance::new();
    let [either] = compliance.find_matched_entries(&unary("tosa.identity", "i8", "i8"))[..] else {
        panic!()
    };
    assert_eq!((either.condition(), either.profiles().count()), (Condition::AnyOf, 2));
    let [both] = compliance.find_matched_entries(&unary("tosa.cast", "bf16", "f8E4M3FN"))[..]
    else {
        panic!()
    };
    assert_eq!(both.to_string(), "all of [bf16, fp8e4m3] from 1.0");

    let later = unary("tosa.cast", "f32", "i1");
    assert!(compliance.check_profile(&later, &target("TOSA-1.0+FP")).is_err());
    assert!(compliance.check_profile(&later, &target("TOSA-1.1+FP")).is_ok());
}

#[test]
fn illegal_types_come_with_the_nearest_legal_ones() {
    let compliance = Compliance::new();
    let error = compliance.check_invalid(&unary("tosa.abs", "i8", "i8")).unwrap_err();
    assert_eq!(error.nearest().unwrap().to_string(), "input1 i32");
    assert!(compliance.check_invalid(&unary("tosa.abs", "i32", "f32")).is_err());
    assert!(compliance.check_invalid(&unary("tosa.abs", "ui8", "ui8")).is_err());
    assert!(compliance.check_invalid(&unary("tosa.nothing", "i32", "i32")).is_err());
    // A wrong bias is no matter of types.
    assert!(compliance.check_invalid(&conv2d(&[2, 2], &[1, 1])).is_ok());
}

#[test]
fn the_maps_write_sets_out() {
    let of = |map: Vec<(&str, Vec<opfit::compliance::Entry>)>| {
        let (_, entries) = map.into_iter().find(|entry| entry.0 == "tosa.abs").unwrap();
        let mut types: Vec<String> =
            entries.iter().map(|entry| entry.signature().to_string()).collect();
        types.sort();
        types
    };
    assert_eq!(
        of(Compliance::new().profile_map().collect()),
        ["input1 f16", "input1 f32", "input1 i32"]
    );
    assert_eq!(of(Compliance::new().extension_map().collect()), ["input1 bf16", "input1 i64"]);
}

#[test]
fn types_are_equal_by_all_their_parts() {
    assert_eq!(TypeInfo::named("i1"), TypeInfo::named("bool"));
    assert_ne!(TypeInfo::named("f16"), TypeInfo::named("bf16"));
    assert_eq!(TypeInfo::named("f8E4M3"), None);
    let parts = |ty: TypeInfo| {
        (ty.name(), ty.kind(), ty.bits(), ty.value_type(), ty.scale_type(), ty.block_shape())
    };
    for ty in TypeInfo::all() {
        assert_eq!(parts(ty.to_string().parse().unwrap()), parts(ty));
    }
}
