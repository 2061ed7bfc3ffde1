//! The forms of `tosa.cond_if`, `tosa.while_loop` and the terminators.

use alloc::vec::Vec;

use opfit_tables::TOSA;

use super::{keyword_attributes, list};
use crate::graph::{RegionId, TypeId, ValueId};
use crate::ops::{OperationState, Parameter, ParseError, Parser, ValueName};

/// `%c (%x = %a) : C (A) -> R {…} else {…}`, or LLVM 21's `%c -> (R) {…} else {…}`.
pub(super) fn parse_if(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    let parameters: Vec<Parameter> = parse_if_header(parser, state)?;
    parse_body(parser, state, &parameters)?;
    if parser.eat("else") {
        parse_body(parser, state, &parameters)?;
    } else {
        state.regions.push(parser.graph().add_region(Vec::new()));
    }
    parser.attributes(state)
}

fn parse_if_header(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<Vec<Parameter>, ParseError> {
    let condition: ValueName = parser.value_name()?;
    let names: Vec<ValueName> = parse_assignments(parser, state)?;
    let ty: Option<TypeId> = parser.eat(":").then(|| parser.ty()).transpose()?;
    state.operands.push(parser.resolve(condition, ty)?);
    if parser.at("(") || !names.is_empty() {
        parser.signature(state)?;
    } else if parser.eat("->") {
        parser.result_types(state)?;
    }
    Ok(parameters(parser, names, &state.operands[1..]))
}

/// `(%x = %a) : (A) -> R {…} do {…}`.
pub(super) fn parse_while(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    let names: Vec<ValueName> = parse_assignments(parser, state)?;
    parser.expect(":")?;
    parser.signature(state)?;
    let parameters: Vec<Parameter> = parameters(parser, names, &state.operands);
    parse_body(parser, state, &parameters)?;
    parser.expect("do")?;
    parse_body(parser, state, &[])?;
    keyword_attributes(parser, state)
}

/// `(%x = %a, …)`: gives the names on the left, and keeps those on the right as operands.
fn parse_assignments(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<Vec<ValueName>, ParseError> {
    let mut names: Vec<ValueName> = Vec::new();
    if parser.eat("(") {
        list(parser, ")", |parser| {
            names.push(parser.value_name()?);
            parser.expect("=")?;
            state.unresolved.push(parser.value_name()?);
            Ok(())
        })?;
    }
    Ok(names)
}

fn parameters(
    parser: &mut dyn Parser<'_>,
    names: Vec<ValueName>,
    inputs: &[ValueId],
) -> Vec<Parameter> {
    let typed = |(name, &input)| Parameter::new(name, parser.graph().type_of(input));
    names.into_iter().zip(inputs).map(typed).collect()
}

fn parse_body(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
    parameters: &[Parameter],
) -> Result<(), ParseError> {
    let region: RegionId = parser.region(parameters)?;
    // LLVM 21 leaves out a yield of nothing.
    if state.results.is_empty()
        && let Some(terminator) = TOSA.ops.iter().find(|row| row.form == "yield")
    {
        parser.ensure_terminator(region, terminator.name);
    }
    state.regions.push(region);
    Ok(())
}

/// `%a, %b : A, B`. A return has its dictionary before the operands, and a yield after them.
pub(super) fn parse_terminator(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    parser.attributes(state)?;
    parser.operands(state)?;
    parser.attributes(state)?;
    if state.unresolved.is_empty() {
        parser.eat(":");
        return Ok(());
    }
    parser.expect(":")?;
    parser.operand_types(state)
}
