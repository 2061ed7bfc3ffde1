//! The registry's hooks, for operators of the tables and for unregistered ones.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use opfit::graph::{Attribute, Graph, OpId};
use opfit::ops::{OperationName, OperationRegistry, Properties, RegistryError, Trait};
use opfit_formats::read;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{SAMPLE, all_ops, find};

fn op_and_name(graph: &Graph<'_>, name: &str) -> (OpId, OperationName) {
    let op = find(graph, name);
    (op, graph.name(op).clone())
}

fn hash(graph: &Graph<'_>, name: &OperationName, properties: &Properties) -> u64 {
    let mut state = DefaultHasher::new();
    name.hash_properties(graph, properties, &mut state);
    state.finish()
}

#[test]
fn names_have_an_identity_a_dialect_and_traits() {
    let registry = OperationRegistry::new();
    let [add, sub, typo, other] =
        ["tosa.add", "tosa.sub", "tosa.ad", "x.y"].map(|name| registry.intern(name));
    assert_eq!(add, OperationRegistry::new().intern("tosa.add"));
    assert!(add.type_id().is_some() && add.type_id() != sub.type_id() && typo.type_id().is_none());
    assert_eq!(
        [&add, &typo, &other].map(OperationName::dialect),
        [Some("tosa"), Some("tosa"), None]
    );
    assert!(add.has_trait(Trait::Commutative) && !sub.has_trait(Trait::Commutative));
    assert!(!typo.is_registered() && !typo.has_trait(Trait::Pure));
    assert!(registry.intern("tosa.argmax").attribute_names().eq(["axis", "nan_mode"]));
    assert!(registry.operations().all(|name| name.is_registered()));
}

#[test]
fn interfaces_are_attached_from_outside_to_registered_names() {
    let mut registry = OperationRegistry::new();
    let add = registry.get_mut("tosa.add").unwrap();
    add.attach_interface::<str>(Arc::from("old"))
        .unwrap()
        .attach_interface(Arc::new(3_u8))
        .unwrap();
    add.attach_interface::<str>(Arc::from("new")).unwrap();
    let add = registry.intern("tosa.add");
    assert_eq!((add.interface::<str>(), add.interface::<u8>()), (Some("new"), Some(&3)));
    assert!(
        add.interface::<u16>().is_none() && registry.intern("tosa.sub").interface::<u8>().is_none()
    );
    let unregistered = RegistryError::Unregistered("x.y".into());
    assert_eq!(registry.get_mut("x.y").unwrap_err(), unregistered);
    assert_eq!(registry.intern("x.y").attach_interface(Arc::new(1)).unwrap_err(), unregistered);
}

const REDUCTIONS: &str = r#"func.func @f(%a: tensor<2x3xf32>) {
  %0 = tosa.argmax %a {axis = 1 : i32, acme.note} : (tensor<2x3xf32>) -> tensor<2xi32>
  %1 = tosa.argmax %a {axis = 1 : i32, acme.note} : (tensor<2x3xf32>) -> tensor<2xi32>
  %2 = tosa.abs %a {acme.note} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  "x.dictionary"() <{a = true}> {b} : () -> ()
  "x.number"() <3> : () -> ()
  return
}"#;

#[test]
fn inherent_attributes_are_typed_and_apart_from_discardable_ones() {
    let mut model = read(REDUCTIONS.as_bytes()).unwrap();
    let graph = model.graph_mut();
    let (op, argmax) = op_and_name(graph, "tosa.argmax");
    assert!(argmax.get_inherent_attr(graph, op, "acme.note").is_none());
    let Some(Attribute::Integer(1, ty)) = argmax.get_inherent_attr(graph, op, "axis") else {
        panic!()
    };
    assert!(argmax.set_inherent_attr(graph, op, "axis", Attribute::Bool(true)).is_err());
    assert!(argmax.set_inherent_attr(graph, op, "axes", Attribute::Integer(0, ty)).is_err());
    assert_eq!(argmax.verify_invariants(graph, op), Ok(()));
    argmax.set_inherent_attr(graph, op, "axis", Attribute::Integer(7, ty)).unwrap();
    assert_eq!(argmax.verify_invariants(graph, op).unwrap_err().code(), "axis-range");
    assert_eq!(argmax.verify_invariants(graph, all_ops(graph)[2]), Ok(()), "its twin is as it was");

    let mut entries = Vec::new();
    argmax.populate_inherent_attrs(graph, op, &mut entries);
    assert_eq!(entries.len(), 1);
    argmax.populate_default_attrs(graph, &mut entries);
    argmax.populate_default_attrs(graph, &mut entries);
    let mode = graph.find_entry(&entries, "nan_mode");
    assert!(entries.len() == 2 && mode.and_then(Attribute::case_name) == Some("PROPAGATE"));
    assert_eq!(argmax.verify_inherent_attrs(graph, &entries), Ok(()));
    let wrong = [graph.add_named("nan_mode", Attribute::Unit)];
    assert_eq!(
        argmax.verify_inherent_attrs(graph, &wrong).unwrap_err().code(),
        "invalid-attribute"
    );
}

#[test]
fn properties_go_to_and_from_an_attribute() {
    let mut model = read(REDUCTIONS.as_bytes()).unwrap();
    let graph = model.graph_mut();
    let (op, argmax) = op_and_name(graph, "tosa.argmax");
    let given = argmax.properties(graph, op).unwrap();
    assert_eq!(
        (given.get::<i32>(graph, "axis"), given.get::<bool>(graph, "axis")),
        (Some(1), None)
    );
    let mut other = argmax.init_properties(graph, None);
    assert!(other.get::<Attribute>(graph, "nan_mode").is_some());
    assert!(!argmax.compare_properties(graph, &given, &other));
    let empty = Attribute::Dictionary(graph.add_dictionary(&[]));
    let error = argmax.set_properties_from_attr(graph, &mut other, empty).unwrap_err();
    assert_eq!(error.message(), "the attribute `axis` is missing");
    let attribute = argmax.properties_as_attr(graph, &given).unwrap();
    argmax.set_properties_from_attr(graph, &mut other, attribute).unwrap();
    assert!(argmax.compare_properties(graph, &given, &other));
    let mut copy = argmax.init_properties(graph, None);
    argmax.copy_properties(&mut copy, &given);
    assert_eq!(hash(graph, &argmax, &copy), hash(graph, &argmax, &other));
    assert!(argmax.properties_byte_size() > 0);
}

#[test]
fn an_operator_without_properties_has_only_discardable_attributes() {
    let mut model = read(REDUCTIONS.as_bytes()).unwrap();
    let graph = model.graph_mut();
    let (op, abs) = op_and_name(graph, "tosa.abs");
    assert_eq!(abs.get_inherent_attr(graph, op, "acme.note"), Some(Attribute::Unit));
    let mut properties = abs.properties(graph, op).unwrap();
    assert_eq!((abs.properties_byte_size(), abs.properties_as_attr(graph, &properties)), (0, None));
    let error = abs.set_properties_from_attr(graph, &mut properties, Attribute::Unit).unwrap_err();
    assert_eq!(error.message(), "this operation does not support properties");
}

#[test]
fn an_unregistered_operator_keeps_one_attribute_and_passes_every_check() {
    let mut model = read(REDUCTIONS.as_bytes()).unwrap();
    let graph = model.graph_mut();
    let (op, name) = op_and_name(graph, "x.dictionary");
    assert_eq!(name.get_inherent_attr(graph, op, "b"), None);
    name.set_inherent_attr(graph, op, "b", Attribute::Bool(false)).unwrap();
    let both = ["a", "b"].map(|key| name.get_inherent_attr(graph, op, key).unwrap());
    assert_eq!(both, [Attribute::Bool(true), Attribute::Bool(false)]);
    assert!(
        name.verify_invariants(graph, op).and(name.verify_region_invariants(graph, op)).is_ok()
    );
    assert!(name.fold(graph, op).is_none() && name.canonicalization_patterns().is_empty());

    let (op, name) = op_and_name(graph, "x.number");
    assert!(name.set_inherent_attr(graph, op, "a", Attribute::Unit).is_err());
    let mut properties = name.properties(graph, op).unwrap();
    assert!(matches!(name.properties_as_attr(graph, &properties), Some(Attribute::Integer(3, _))));
    name.set_properties_from_attr(graph, &mut properties, Attribute::Unit).unwrap();
    assert_eq!(name.properties_as_attr(graph, &properties), Some(Attribute::Unit));
}

#[test]
fn an_operator_is_replaced_or_erased_where_it_stands() {
    let mut model = read(REDUCTIONS.as_bytes()).unwrap();
    let graph = model.graph_mut();
    let abs = find(graph, "tosa.abs");
    let operands = graph.operands(abs).to_vec();
    let exp = graph.add_name(OperationRegistry::new().intern("tosa.exp"));
    graph.replace_op(abs, exp, &operands, &[]);
    let kept = [find(graph, "func.func"), abs, find(graph, "func.return")];
    graph.erase_ops(|op| !kept.contains(&op));
    assert_eq!(all_ops(graph), kept);
    assert!(graph.name(abs).name() == "tosa.exp" && graph.attributes(abs).is_empty());
}

#[test]
fn regions_are_verified_by_the_checker() {
    let broken = SAMPLE.replace("dense<false> : tensor<i1>", "dense<0> : tensor<i8>");
    for (text, valid) in [(SAMPLE, true), (&broken, false)] {
        let model = read(text.as_bytes()).unwrap();
        let (op, name) = op_and_name(model.graph(), "tosa.while_loop");
        assert_eq!(name.verify_region_invariants(model.graph(), op).is_ok(), valid);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn equal_properties_hash_equally_however_they_are_spelled(pair: [([bool; 2], bool); 2]) {
        let line = |(values, in_hex): ([bool; 2], bool)| {
            let [a, b] = values.map(u8::from);
            let data = match in_hex {
                true => format!("\"0x0{a}0{b}\""),
                false if a == b => a.to_string(),
                false => format!("[{a}, {b}]"),
            };
            format!("tosa.const values(dense<{data}> : tensor<2xi8>) : () -> tensor<2xi8>\n")
        };
        let text = pair.map(line).concat();
        let mut model = read(text.as_bytes()).unwrap();
        let graph = model.graph_mut();
        let (_, name) = op_and_name(graph, "tosa.const");
        let [one, other] = [graph.top()[0], graph.top()[1]].map(|op| name.properties(graph, op).unwrap());
        let equal = pair[0].0 == pair[1].0;
        prop_assert_eq!(name.compare_properties(graph, &one, &other), equal);
        prop_assert_eq!(hash(graph, &name, &one) == hash(graph, &name, &other), equal);
    }
}
