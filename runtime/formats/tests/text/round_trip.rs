//! Printing and then parsing is the identity.

use opfit_schema::tosa::{AttributeKind, Op, Presence};
use opfit_tables::TOSA;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{SAMPLE, SYNTAXES, convert, generic, holding, integers, try_convert};

#[test]
fn the_sample_survives_every_pair_of_syntaxes() {
    for (first, second) in SYNTAXES.into_iter().flat_map(|one| SYNTAXES.map(|other| (one, other))) {
        assert_eq!(generic(&convert(&convert(SAMPLE, first), second)), generic(SAMPLE));
    }
}

/// The operator in generic form, with every attribute that `seed` does not leave out.
fn instance(row: &Op, seed: u64) -> String {
    let mut attributes = Vec::new();
    for (index, declared) in row.attributes.iter().enumerate() {
        let number = (seed >> (8 * index)) as i8;
        let value = match declared.kind {
            _ if declared.presence != Presence::Required && number < -64 => continue,
            // LLVM 22 has no way to keep a newer attribute at its default.
            AttributeKind::Bool => (number % 2 == 0 || declared.llvm > row.llvm).to_string(),
            AttributeKind::Int => format!("{number} : i32"),
            AttributeKind::Ints { bits, .. } => format!("array<i{bits}: {number}, 1>"),
            AttributeKind::Enum(of) => {
                let case = of.cases[usize::from(number.unsigned_abs()) % of.cases.len()];
                format!("#tosa.{}<{}>", of.name, case.name)
            }
            AttributeKind::Type(_) => "f16".to_owned(),
            AttributeKind::Scalar(_) => format!("{number}.5 : bf16"),
            AttributeKind::Text => format!("\"a\\{number:02X}\""),
            _ => format!("dense<[1, {number}]> : tensor<2xindex>"),
        };
        attributes.push(format!("{} = {value}", declared.name));
    }
    let list = |count: usize, item: &str| vec![item; count].join(", ");
    format!(
        "func.func @f(%a: tensor<?x2xi8>) {{ \"{}\"({}) <{{{}}}> {} : ({}) -> ({}) return }}",
        row.name,
        list(row.operands.len(), "%a"),
        attributes.join(", "),
        if seed >> 63 == 0 { "" } else { "{acme.note}" },
        list(row.operands.len(), "tensor<?x2xi8>"),
        list(row.results.len(), "tensor<*xf32>"),
    )
}

fn attributes() -> impl Strategy<Value = String> {
    let string =
        |bytes: Vec<u8>| bytes.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>();
    let leaf = prop_oneof![
        any::<i64>().prop_map(|number| number.to_string()),
        any::<u32>().prop_map(|bits| format!("0x{bits:X} : f32")),
        any::<u64>().prop_map(|bits| format!("0x{bits:X} : f64")),
        any::<Vec<u8>>().prop_map(move |bytes| format!("\"{}\"", string(bytes))),
        any::<[u8; 2]>().prop_map(move |bytes| format!("@\"{}\"", string(bytes.into()))),
        prop::sample::select(
            &[
                "unit",
                "true",
                "array<i8>",
                "array<f32: 1.0>",
                "(i1) -> ((i2) -> si3)",
                "1 : i128",
                "affine_set<(d0) : (d0 >= 0, d0 <= 9)>",
                "tensor<2xf32, \"csr\">",
                "#x<\"y>\">"
            ][..]
        )
        .prop_map(String::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3)
                .prop_map(|all| format!("[{}]", all.join(", "))),
            inner.prop_map(|value| format!("{{\"a b\" = {value}, c}}")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn operators_of_the_tables(seed: u64, start in 0..8_usize) {
        for row in TOSA.ops.iter().skip(start).step_by(8) {
            let wanted = generic(&instance(row, seed));
            for syntax in SYNTAXES {
                match try_convert(&wanted, syntax) {
                    Ok(printed) => prop_assert_eq!(&generic(&printed), &wanted),
                    Err(error) => prop_assert!(error.contains("LLVM 21") || error.contains("LLVM 22")),
                }
            }
        }
    }

    #[test]
    fn any_attribute(attribute in attributes()) {
        let text = format!("\"x.y\"() {{v = {attribute}}} : () -> ()\n");
        let both = text + &generic(&holding(&attribute));
        let model = opfit_formats::read(both.as_bytes()).unwrap();
        let graph = model.graph();
        let [given, printed] = [0, 1].map(|at| graph.find_attribute(graph.top()[at], "v").unwrap());
        prop_assert!(graph.same_attribute(given, printed), "{both}");
    }

    #[test]
    fn every_bit_of_a_constant(
        (element, width) in prop::sample::select(
            &[("i8", 1), ("ui16", 2), ("i48", 6), ("index", 8), ("f16", 2), ("bf16", 2), ("f32", 4),
              ("f64", 8), ("f8E4M3FN", 1), ("f8E5M2", 1), ("f8E8M0FNU", 1), ("mxi8", 1)][..]
        ),
        rows in 1..60_usize,
        bytes in prop::collection::vec(any::<u8>(), 60 * 3 * 8),
    ) {
        let digits: String = bytes[..rows * 3 * width].iter().map(|byte| format!("{byte:02x}")).collect();
        let text = holding(&format!("dense<\"0x{digits}\"> : tensor<{rows}x1x3x{element}>"));
        prop_assert_eq!(integers(&generic(&text)), integers(&text));
    }
}
