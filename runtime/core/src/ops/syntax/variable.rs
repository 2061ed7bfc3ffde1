//! The forms that declare, read and write a variable.

use alloc::vec::Vec;

use opfit_schema::tosa::Op;

use super::first_attribute;
use crate::graph::{Attribute, Blob, Encoding, Graph, NamedAttribute, Shape, Type, TypeId};
use crate::ops::{OperationState, ParseError, Parser};

const NAME: &str = "sym_name";
const SHAPE: &str = "var_shape";
const ELEMENT: &str = "type";
const INITIAL_VALUE: &str = "initial_value";

/// `@v = dense<1.0> : T`, or `@v : T`.
pub(super) fn parse_declaration(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    let name: Blob = parser.symbol()?;
    state.add_attribute(parser.graph(), NAME, Attribute::String(name));
    parser.attributes(state)?;
    let ty: Option<TypeId> = if parser.eat("=") {
        let (value, ty) = parser.attribute()?;
        let key = parser.graph().intern_key(INITIAL_VALUE);
        state.attributes.push(NamedAttribute { key, value });
        ty
    } else {
        parser.expect(":")?;
        Some(parser.ty()?)
    };
    let graph: &mut Graph<'_> = parser.graph();
    let Some(&Type::Tensor { element, shape: Some(ref shape), .. }) = ty.map(|ty| graph.ty(ty))
    else {
        return Err(parser.error(&"a variable needs a ranked tensor type"));
    };
    // The attribute writes an unknown size as -1.
    let sizes: Vec<u8> = shape.iter().flat_map(|&size| size.max(-1).to_le_bytes()).collect();
    let shape: Option<Shape> = Some(Shape::from_slice(&[shape.len() as i64]));
    let index: TypeId = graph.intern_type(Type::Index);
    let ty: TypeId = graph.intern_type(Type::Tensor { element: index, shape, encoding: None });
    let sizes: Attribute = Attribute::Elements(ty, Encoding::Bytes, graph.copy(&sizes));
    state.add_attribute(graph, SHAPE, sizes);
    state.add_attribute(graph, ELEMENT, Attribute::Type(element));
    Ok(())
}

/// `@v : T` to read, and `@v, %a : T` to write.
pub(super) fn parse_access(
    row: &Op,
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    let name: Blob = parser.symbol()?;
    state.add_attribute(parser.graph(), first_attribute(row), Attribute::String(name));
    parser.attributes(state)?;
    if row.operands.is_empty() {
        parser.expect(":")?;
        return parser.result_types(state);
    }
    parser.expect(",")?;
    state.unresolved.push(parser.value_name()?);
    parser.expect(":")?;
    parser.operand_types(state)
}
