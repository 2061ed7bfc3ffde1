//! A user's own operators, from text through every hook and back.

use opfit::graph::{Attribute, Graph, OpId, Signedness, Type};
use opfit::ops::{
    DialectOp, Field, OpError, OpTypeId, OperationRegistry, OperationState, ParseError, Parser,
    Printer, RegistryError, Trait,
};
use opfit::rewrite::{Folded, canonicalize};
use opfit_formats::{Model, Reader, Syntax};

use crate::find;

#[derive(Clone, Debug)]
struct Shift {
    amount: i32,
    gain: f32,
    label: Option<String>,
}

impl Default for Shift {
    fn default() -> Self {
        Self { amount: 0, gain: 1.0, label: None }
    }
}

impl DialectOp for Shift {
    const NAME: &str = "acme.shift";
    const TRAITS: &[Trait] = &[Trait::Pure];
    const FIELDS: &[Field<Self>] = &[
        Field::required("amount", |op| &op.amount, |op| &mut op.amount),
        Field::optional("gain", |op| &op.gain, |op| &mut op.gain),
        Field::optional("label", |op| &op.label, |op| &mut op.label),
    ];

    fn verify(&self, _: &Graph<'_>, _: OpId) -> Result<(), OpError> {
        if self.amount < 32 { Ok(()) } else { Err(OpError::new("too far")) }
    }

    fn fold(&self, graph: &Graph<'_>, op: OpId) -> Option<Folded> {
        (self.amount == 0).then(|| Folded::Value(graph.operands(op)[0]))
    }

    fn parse(parser: &mut dyn Parser<'_>, state: &mut OperationState) -> Result<(), ParseError> {
        parser.operands(state)?;
        parser.expect("by")?;
        let amount = parser.integer()?;
        let ty = parser.graph().intern_type(Type::Integer(32, Signedness::Signless));
        state.add_attribute(parser.graph(), "amount", Attribute::Integer(amount, ty));
        parser.attributes(state)?;
        parser.expect(":")?;
        parser.signature(state)
    }

    fn print(graph: &Graph<'_>, op: OpId, printer: &mut dyn Printer) {
        let Some(Attribute::Integer(amount, _)) = graph.find_attribute(op, "amount") else {
            return printer.generic(op);
        };
        printer.text(Self::NAME);
        printer.operands(graph.operands(op));
        printer.text(" by ");
        printer.integer(amount);
        printer.attributes(op, " ", &["amount"]);
        printer.text(" : ");
        printer.signature(op);
    }
}

#[derive(Clone, Debug, Default)]
struct Named<const N: usize>;

impl<const N: usize> DialectOp for Named<N> {
    const NAME: &str = ["acme.plain", "tosa.add", "tosa.mine", "bare"][N];
}

fn registry() -> OperationRegistry {
    let mut registry = OperationRegistry::new();
    registry.register::<Shift>().unwrap();
    registry.register::<Named<0>>().unwrap();
    registry
}

fn function(operator: &str) -> String {
    format!(
        "func.func @f(%arg0: i8) -> i8 {{\n  %0 = {operator} : (i8) -> i8\n  func.return %0 : i8\n}}\n"
    )
}

fn read(text: &str) -> Model<'_> {
    Reader::new(&registry()).read(text.as_bytes()).unwrap()
}

fn print(model: &Model<'_>, syntax: Syntax) -> String {
    let mut out = Vec::new();
    model.print(syntax, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_name_is_registered_once_and_outside_tosa() {
    let mut registry = registry();
    assert_eq!(registry.intern("acme.shift").type_id(), Some(OpTypeId::of::<Shift>()));
    assert_eq!(registry.intern("acme.other").dialect(), Some("acme"));
    assert!(matches!(registry.register::<Shift>(), Err(RegistryError::AlreadyRegistered(_))));
    assert!(matches!(registry.register::<Named<1>>(), Err(RegistryError::AlreadyRegistered(_))));
    assert!(matches!(registry.register::<Named<2>>(), Err(RegistryError::Reserved(_))));
    assert!(matches!(registry.register::<Named<3>>(), Err(RegistryError::NoDialect(_))));
}

#[test]
fn custom_and_generic_forms_agree() {
    for operator in [r#"acme.shift %arg0 by 3 {label = "x", note}"#, "acme.plain %arg0 {note}"] {
        let text = function(operator);
        let generic = print(&read(&text), Syntax::Generic);
        assert!(generic.contains(" {note} "), "{generic}");
        assert_eq!(print(&read(&generic), Syntax::Llvm24), text);
    }
}

#[test]
fn properties_are_the_users_struct() {
    let text = function(r#"acme.shift %arg0 by 3 {label = "x"}"#);
    let mut model = read(&text);
    let graph = model.graph_mut();
    let op = find(graph, "acme.shift");
    let name = graph.name(op).clone();
    let properties = name.properties(graph, op).unwrap();
    let shift = properties.downcast_ref::<Shift>().unwrap();
    assert_eq!((shift.amount, shift.gain, shift.label.as_deref()), (3, 1.0, Some("x")));
    assert_eq!(properties.get::<String>(graph, "label").as_deref(), Some("x"));
    assert_eq!(name.properties_byte_size(), size_of::<Shift>());

    let mut other = name.init_properties(graph, None);
    assert!(!name.compare_properties(graph, &properties, &other));
    let attribute = name.properties_as_attr(graph, &properties).unwrap();
    name.set_properties_from_attr(graph, &mut other, attribute).unwrap();
    assert!(name.compare_properties(graph, &properties, &other));
    let mut defaults = Vec::new();
    name.populate_default_attrs(graph, &mut defaults);
    assert!(defaults.iter().map(|entry| graph.key(entry.key)).eq(["gain"]));
}

#[test]
fn the_verifier_sees_only_attributes_of_the_right_kind() {
    for (operator, message) in [
        ("acme.shift %arg0 by 32", "too far"),
        ("acme.shift %arg0 by 1 {gain = 1}", "the attribute `gain` must be an `f32`"),
        ("\"acme.shift\"(%arg0)", "the attribute `amount` is missing"),
    ] {
        let text = function(operator);
        let model = read(&text);
        let (graph, op) = (model.graph(), find(model.graph(), "acme.shift"));
        assert_eq!(graph.name(op).verify_invariants(graph, op).unwrap_err().message(), message);
    }
}

#[test]
fn the_driver_uses_the_folder() {
    for (amount, stays) in [(0, false), (1, true)] {
        let text = function(&format!("acme.shift %arg0 by {amount}"));
        let mut model = read(&text);
        canonicalize(model.graph_mut());
        assert_eq!(print(&model, Syntax::Llvm24).contains("acme.shift"), stays);
    }
}
