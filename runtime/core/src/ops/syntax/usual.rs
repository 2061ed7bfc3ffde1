//! TOSA's usual form: `tosa.concat %a, %b axis(0) : (A, B) -> C`.

use opfit_schema::tosa::{self, AttributeKind, Op};
use smallvec::SmallVec;

use super::{CLAUSES_SINCE, list};
use crate::graph::{AttrId, Attribute, Graph, NamedAttribute, Signedness, Type};
use crate::ops::{OperationState, ParseError, Parser};

pub(super) fn parse(
    row: &'static Op,
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    parser.operands(state)?;
    while !parser.at(":")
        && !parser.at("{")
        && let Some(declared) = row.attributes.iter().find(|declared| parser.eat(declared.name))
    {
        parser.note_release(CLAUSES_SINCE);
        let value: AttrId = parse_clause(declared, parser)?;
        let key = parser.graph().intern_key(declared.name);
        state.attributes.push(NamedAttribute { key, value });
    }
    parser.attributes(state)?;
    parser.expect(":")?;
    parser.signature(state)
}

fn parse_clause(
    declared: &tosa::Attribute,
    parser: &mut dyn Parser<'_>,
) -> Result<AttrId, ParseError> {
    if let AttributeKind::Enum(cases) = declared.kind {
        parser.expect("<")?;
        let word: SmallVec<[u8; 32]> = parser.keyword()?.as_bytes().into();
        parser.expect(">")?;
        let graph: &mut Graph<'_> = parser.graph();
        // The checker faults an unknown case, as it does the string that LLVM 21 would write.
        let case: Attribute =
            Attribute::case(cases, &word).unwrap_or_else(|| Attribute::String(graph.copy(&word)));
        return Ok(graph.add_attribute(case));
    }
    parser.expect("(")?;
    let value: AttrId = match declared.kind {
        AttributeKind::Int => {
            let number: i64 = sized_integer(parser, 32)?;
            let ty = if parser.eat(":") {
                parser.ty()?
            } else {
                parser.graph().intern_type(Type::Integer(32, Signedness::Signless))
            };
            parser.graph().add_attribute(Attribute::Integer(number, ty))
        }
        AttributeKind::Ints { bits, .. } if parser.eat("[") => {
            let mut numbers: SmallVec<[i64; 8]> = SmallVec::new();
            list(parser, "]", |parser| sized_integer(parser, bits).map(|one| numbers.push(one)))?;
            let numbers = parser.graph().add_integers(numbers);
            parser.graph().add_attribute(Attribute::Integers(bits, numbers))
        }
        _ => parser.attribute()?.0,
    };
    parser.expect(")")?;
    Ok(value)
}

/// A signless integer of `bits` bits, sign-extended.
fn sized_integer(parser: &mut dyn Parser<'_>, bits: u8) -> Result<i64, ParseError> {
    let number: i64 = parser.integer()?;
    if !(-1 << (bits - 1)..1 << bits).contains(&i128::from(number)) {
        return Err(parser.error(&format_args!("{number} is out of range for `i{bits}`")));
    }
    Ok(number << (64 - bits) >> (64 - bits))
}
