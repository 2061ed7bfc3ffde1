//! The forms of a module, a function and `arith.constant`.

use alloc::vec::Vec;

use opfit_schema::tosa::Op;

use super::{first_attribute, keyword_attributes, list};
use crate::graph::{AttrId, Attribute, Blob, Graph, NamedAttribute, RegionId, Type, TypeId};
use crate::ops::{OperationState, Parameter, ParseError, Parser, ValueName};

const NAME: &str = "sym_name";
const VISIBILITY: &str = "sym_visibility";
const VISIBILITIES: [&str; 3] = ["private", "public", "nested"];
const SIGNATURE: &str = "function_type";
const ARGUMENT_ATTRIBUTES: &str = "arg_attrs";
const RESULT_ATTRIBUTES: &str = "res_attrs";

/// `@name attributes {…} {…}`.
pub(super) fn parse_module(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    if parser.at("@") {
        let name: Blob = parser.symbol()?;
        state.add_attribute(parser.graph(), NAME, Attribute::String(name));
    }
    keyword_attributes(parser, state)?;
    let region: RegionId = parser.region(&[])?;
    parser.graph().ensure_entry(region);
    state.regions.push(region);
    Ok(())
}

/// `private @name(%a: A {…}) -> (R {…}) attributes {…} {…}`.
pub(super) fn parse_function(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    let parameters: Vec<Parameter> = parse_function_header(parser, state)?;
    state.regions.push(if parser.at("{") {
        parser.region(&parameters)?
    } else {
        parser.graph().add_region(Vec::new())
    });
    Ok(())
}

fn parse_function_header(
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<Vec<Parameter>, ParseError> {
    if let Some(visibility) = VISIBILITIES.into_iter().find(|word| parser.eat(word)) {
        let visibility: Blob = parser.graph().copy(visibility.as_bytes());
        state.add_attribute(parser.graph(), VISIBILITY, Attribute::String(visibility));
    }
    let name: Blob = parser.symbol()?;
    state.add_attribute(parser.graph(), NAME, Attribute::String(name));

    let mut parameters: Vec<Parameter> = Vec::new();
    let (mut inputs, mut results) = (Slots::default(), Slots::default());
    parser.expect("(")?;
    list(parser, ")", |parser| {
        let name: Option<ValueName> = parser.at("%").then(|| parser.value_name()).transpose()?;
        if name.is_some() {
            parser.expect(":")?;
        }
        let ty: TypeId = inputs.parse(parser)?;
        let location: Option<AttrId> = parser.location()?;
        parameters.extend(name.map(|name| Parameter { name, ty, location }));
        Ok(())
    })?;
    if !parameters.is_empty() && parameters.len() != inputs.types.len() {
        return Err(parser.error(&"either all arguments of a function have names, or none"));
    }
    if parser.eat("->") {
        if parser.eat("(") {
            list(parser, ")", |parser| results.parse(parser).map(drop))?;
        } else {
            results.types.push(parser.ty()?);
        }
    }

    let graph: &mut Graph<'_> = parser.graph();
    inputs.add_attributes(graph, state, ARGUMENT_ATTRIBUTES);
    results.add_attributes(graph, state, RESULT_ATTRIBUTES);
    let ty: TypeId = graph.intern_type(Type::Function(inputs.types.into(), results.types.into()));
    state.add_attribute(graph, SIGNATURE, Attribute::Type(ty));
    keyword_attributes(parser, state)?;
    Ok(parameters)
}

/// A function's arguments or results.
#[derive(Default)]
struct Slots {
    types: Vec<TypeId>,
    attributes: Vec<Vec<NamedAttribute>>,
}

impl Slots {
    fn parse(&mut self, parser: &mut dyn Parser<'_>) -> Result<TypeId, ParseError> {
        let ty: TypeId = parser.ty()?;
        let mut entries: Vec<NamedAttribute> = Vec::new();
        parser.dictionary(&mut entries)?;
        self.types.push(ty);
        self.attributes.push(entries);
        Ok(ty)
    }

    fn add_attributes(&self, graph: &mut Graph<'_>, state: &mut OperationState, name: &str) {
        if self.attributes.iter().all(Vec::is_empty) {
            return;
        }
        let add = |entries: &Vec<NamedAttribute>| {
            let entries = graph.add_dictionary(entries);
            graph.add_attribute(Attribute::Dictionary(entries))
        };
        let dictionaries: Vec<AttrId> = self.attributes.iter().map(add).collect();
        let array: Attribute = Attribute::Array(graph.add_array(&dictionaries));
        state.add_attribute(graph, name, array);
    }
}

/// `{…} 1 : i32`.
pub(super) fn parse_constant(
    row: &Op,
    parser: &mut dyn Parser<'_>,
    state: &mut OperationState,
) -> Result<(), ParseError> {
    parser.attributes(state)?;
    let (value, ty) = parser.attribute()?;
    state.results.push(ty.ok_or_else(|| parser.error(&"a constant needs a value with a type"))?);
    let key = parser.graph().intern_key(first_attribute(row));
    state.attributes.push(NamedAttribute { key, value });
    Ok(())
}
