//! The checker and `Compliance`, on an IR that is not opfit's.

mod compliance;

use opfit::check::{AttributeValue, Constant, ElementType, Port, ValueType};
use opfit::target::TargetEnv;
use opfit::{Checker, Operator};
use opfit_codegen::{Source, VendorTables};

#[derive(Default)]
struct Node {
    name: &'static str,
    operands: Vec<(ValueType<'static>, Option<&'static [i64]>)>,
    results: Vec<ValueType<'static>>,
    attributes: Vec<(&'static str, AttributeValue<'static>)>,
}

impl Operator for Node {
    fn name(&self) -> &str {
        self.name
    }

    fn count(&self, port: Port) -> usize {
        if port == Port::Operands { self.operands.len() } else { self.results.len() }
    }

    fn value_type(&self, port: Port, index: usize) -> ValueType<'_> {
        if port == Port::Operands { self.operands[index].0 } else { self.results[index] }
    }

    fn attribute(&self, name: &str) -> Option<AttributeValue<'_>> {
        self.attributes.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    fn constant(&self, operand: usize) -> Constant<'_> {
        self.operands[operand].1.map_or(Constant::Runtime, Constant::Integers)
    }
}

fn unary(name: &'static str, from: &'static str, to: &'static str) -> Node {
    let (operand, result) = (ValueType::tensor(from, &[2, 3]), ValueType::tensor(to, &[2, 3]));
    Node { name, operands: vec![(operand, None)], results: vec![result], ..Node::default() }
}

fn conv2d(bias: &'static [i64], stride: &'static [i64]) -> Node {
    let zero = (ValueType::tensor("i8", &[1]), Some(&[0][..]));
    Node {
        name: "tosa.conv2d",
        operands: vec![
            (ValueType::tensor("i8", &[1, 4, 4, 2]), None),
            (ValueType::tensor("i8", &[3, 1, 1, 2]), None),
            (ValueType::tensor("i32", bias), None),
            zero,
            zero,
        ],
        results: vec![ValueType::tensor("i32", &[1, 4, 4, 3])],
        attributes: vec![
            ("pad", AttributeValue::Integers(&[0; 4])),
            ("stride", AttributeValue::Integers(stride)),
            ("dilation", AttributeValue::Integers(&[1, 1])),
            ("acc_type", AttributeValue::Type(ElementType::named("i32"))),
        ],
    }
}

fn target(text: &str) -> TargetEnv {
    text.parse().unwrap()
}

fn codes(checker: &mut Checker, op: &Node) -> Vec<&'static str> {
    checker.check_operator(op).err().iter().flatten().map(|fault| fault.code()).collect()
}

#[test]
fn an_operator_that_passes_allocates_nothing() {
    for text in ["TOSA-1.0+INT+8k", "TOSA-1.1+INT+FP"] {
        let (mut checker, op) = (Checker::new(target(text)), conv2d(&[3], &[1, 1]));
        let counted = allocation_counter::measure(|| checker.check_operator(&op).unwrap());
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn each_cause_gives_one_error() {
    let mut checker = Checker::new(target("TOSA-1.0+INT+8k"));
    assert_eq!(codes(&mut checker, &conv2d(&[2], &[0, 1])), ["stride-range", "bias-size"]);
    assert!(codes(&mut checker, &conv2d(&[1], &[1, 1])).is_empty());
}

#[test]
fn a_waiver_does_not_hide_what_follows_from_the_fault() {
    let mut checker = Checker::new(target("TOSA-1.0+INT+8k"));
    checker.allow("stride-range");
    assert_eq!(codes(&mut checker, &conv2d(&[3], &[-1, 1])), ["output-size"]);
}

#[test]
fn an_element_type_can_be_waived() {
    let mut checker = Checker::new(target("TOSA-1.0+INT+8k"));
    checker.allow("i64").allow("f64");
    assert!(codes(&mut checker, &unary("tosa.abs", "i64", "i64")).is_empty());
    assert!(codes(&mut checker, &unary("tosa.cast", "i64", "f64")).is_empty());
    assert_eq!(codes(&mut checker, &unary("tosa.cast", "i64", "f32")), ["missing-profile"]);
    assert_eq!(codes(&mut checker, &unary("tosa.cast", "i64", "ui8")), ["unsigned-type"]);
}

#[test]
fn an_extension_without_its_profile_gives_nothing() {
    let mut target = target("TOSA-1.0+INT+8k");
    target.add_extension("bf16".parse().unwrap());
    assert_eq!(
        codes(&mut Checker::new(target), &unary("tosa.abs", "bf16", "bf16")),
        ["missing-profile"]
    );
}

#[test]
fn an_added_type_row_changes_the_verdict() {
    let table = r#"
        format = 1
        target = { name = "chip", extends = "TOSA-1.0+INT+int16+8k" }
        [custom.chip.double]
        operands = ["input: T[..]"]
        results = ["output: T[..input]"]
        types = [
          { T = "i8", needs = "pro_int" },
        ]"#;
    let mut op = unary("tosa.custom", "i16", "i16");
    let names = ["operator_name", "domain_name", "implementation_attrs"];
    op.attributes =
        names.into_iter().zip([&b"double"[..], b"chip", b""].map(AttributeValue::Text)).collect();
    let verdict = |table: &str| {
        let tables = VendorTables::load(&Source::new("chip.toml", table), &opfit::TOSA).unwrap();
        codes(&mut Checker::new(TargetEnv::from_vendor(tables.vendor())), &op)
    };
    assert_eq!(verdict(table), ["unsupported-types"]);
    assert!(
        verdict(&table.replace("types = [", r#"types = [{ T = "i16", needs = "int16" },"#))
            .is_empty()
    );
    assert_eq!(
        verdict(&table.replace("types = [", r#"types = [{ T = "i16", needs = "int4" },"#)),
        ["missing-extension"]
    );
    assert_eq!(verdict(&table.replace("chip.double", "chip.halve")), ["vendor-operator"]);
}
