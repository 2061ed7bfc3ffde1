//! The custom text forms of the operators in the tables.

mod control_flow;
mod structure;
mod usual;
mod variable;

use opfit_schema::tosa::Op;

use super::{OperationState, ParseError, Parser};

/// The first LLVM release that writes inherent attributes as clauses: `axis(0)`.
const CLAUSES_SINCE: u8 = 24;

pub(super) fn parse(
    row: &'static Op,
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    match row.form {
        "cond_if" => control_flow::parse_if(parser, state),
        "while_loop" => control_flow::parse_while(parser, state),
        "yield" | "return" => control_flow::parse_terminator(parser, state),
        "variable" => variable::parse_declaration(parser, state),
        "variable_read" | "variable_write" => variable::parse_access(row, parser, state),
        "module" => structure::parse_module(parser, state),
        "function" => structure::parse_function(parser, state),
        "constant" => structure::parse_constant(row, parser, state),
        _ => usual::parse(row, parser, state),
    }
}

/// Items with commas between them, up to and with `close`.
fn list<'a>(
    parser: &mut dyn Parser<'a>,
    close: &str,
    mut item: impl FnMut(&mut dyn Parser<'a>) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    if parser.eat(close) {
        return Ok(());
    }
    item(parser)?;
    while parser.eat(",") {
        item(parser)?;
    }
    parser.expect(close)
}

/// `attributes {…}`, if the text goes on with it.
fn keyword_attributes(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    if parser.eat("attributes") { parser.attributes(state) } else { Ok(()) }
}

/// The name of the attribute that holds a constant's value or a variable's name.
fn first_attribute(row: &Op) -> &'static str {
    row.attributes.first().map_or("", |attribute| attribute.name)
}
