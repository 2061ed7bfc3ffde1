//! The compiler's own dialect of MLIR.

use opfit::context::Type;
use opfit::graph::{Attribute, Graph, OpId};
use opfit::ops::{OpError, OperationRegistry, OperationState, ParseError, Parser, Printer};
use opfit::ops::{PropertyValue, RegistryError};
use opfit::rewrite::Folded;
use opfit::{DialectOp, DialectType};

/// Rows of the scratch memory: `!pico.tile<i8, 16>`.
#[derive(DialectType)]
#[opfit(name = "pico.tile", target_kind = "pico")]
pub struct Tile {
    #[opfit(one_of = ["i8", "i16"])]
    element: Type,
    #[opfit(range = [1, 64])]
    rows: u8,
}

/// Shifts each value to the right: `pico.shift %x by 3 : tensor<8xi32>`.
#[derive(Clone, Debug, DialectOp)]
#[opfit(name = "pico.shift", traits = [pure, elementwise], operands = 1, results = 1, regions = 0)]
#[opfit(verify = Self::check, fold = Self::by_nothing, patterns = [shift_of_shift])]
#[opfit(parse = parse_shift, print = print_shift)]
pub struct Shift {
    pub amount: i64,
    #[opfit(default = true)]
    pub signed: bool,
}

impl Shift {
    fn check(&self, _: &Graph<'_>, _: OpId) -> Result<(), OpError> {
        match self.amount {
            0..32 => Ok(()),
            other => Err(OpError::new(format!("cannot shift by {other}"))),
        }
    }

    fn by_nothing(&self, graph: &Graph<'_>, op: OpId) -> Option<Folded> {
        (self.amount == 0 && keeps_type(graph, op)).then(|| Folded::Value(graph.operands(op)[0]))
    }
}

/// A registry that reads the dialect.
pub fn registry() -> Result<OperationRegistry, RegistryError> {
    let mut registry = OperationRegistry::new();
    registry.register::<Shift>()?;
    Ok(registry)
}

fn keeps_type(graph: &Graph<'_>, op: OpId) -> bool {
    graph.results(op).all(|result| graph.type_of(result) == graph.type_of(graph.operands(op)[0]))
}

/// The properties of `op`, if it is a sound shift.
fn as_shift(graph: &mut Graph<'_>, op: OpId) -> Option<Shift> {
    let name = graph.name(op).clone();
    name.verify_invariants(graph, op).ok()?;
    name.properties(graph, op).ok()?.downcast_ref().cloned()
}

fn shift_of_shift(graph: &mut Graph<'_>, op: OpId) -> bool {
    let Some(inner) = graph.producer(graph.operands(op)[0]) else { return false };
    let (Some(first), Some(second)) = (as_shift(graph, inner), as_shift(graph, op)) else {
        return false;
    };
    let amount: i64 = first.amount + second.amount;
    if first.signed != second.signed || amount >= 32 || !keeps_type(graph, inner) {
        return false;
    }
    let Some(attribute) = amount.to_attribute(graph) else { return false };
    graph.operands_mut(op)[0] = graph.operands(inner)[0];
    graph.set_attribute(op, "amount", attribute);
    true
}

fn parse_shift(parser: &mut dyn Parser<'_>, state: &mut OperationState) -> Result<(), ParseError> {
    let input = parser.value_name()?;
    parser.expect("by")?;
    if let Some(amount) = parser.integer()?.to_attribute(parser.graph()) {
        state.add_attribute(parser.graph(), "amount", amount);
    }
    parser.attributes(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    state.operands.push(parser.resolve(input, Some(ty))?);
    state.results.push(ty);
    Ok(())
}

fn print_shift(graph: &Graph<'_>, op: OpId, printer: &mut dyn Printer) {
    let attribute: Option<Attribute> = graph.find_attribute(op, "amount");
    match attribute.and_then(|amount| i64::from_attribute(graph, amount)) {
        Some(amount) if keeps_type(graph, op) => {
            printer.text(Shift::NAME);
            printer.operands(graph.operands(op));
            printer.text(" by ");
            printer.integer(amount);
            printer.attributes(op, " ", &["amount"]);
            printer.text(" : ");
            printer.ty(graph.type_of(graph.operands(op)[0]));
        }
        _ => printer.generic(op),
    }
}
