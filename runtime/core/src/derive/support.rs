//! What the macros' expansions call. None of it is a stable API.

pub use alloc::vec::Vec;

use super::{AttributeField, Region, Value};
use crate::graph::{Graph, OpId};
use crate::ops::{OpError, PropertyValue};
use crate::target::{KindOption, OptionField};

/// Is shown each part of an operator, in the order of its row. Each question that the checker asks
/// heeds one kind of part, and the calls for the others compile to nothing.
#[allow(unused_variables)]
pub trait Parts<'a, G: ?Sized + 'a> {
    fn name(&mut self, name: &'static str) {}
    fn operands<V: Value<G>>(&mut self, values: &'a [V]) {}
    fn results<V: Value<G>>(&mut self, values: &'a [V]) {}
    fn region<R: Region<G>>(&mut self, region: &'a R) {}
    fn attribute<K, A: AttributeField<K, G>>(&mut self, name: &'static str, field: &'a A) {}
    /// An attribute that is constant data.
    fn data<V: Value<G>>(&mut self, name: &'static str, value: &'a V) {}
    fn variable<V: Value<G>>(&mut self, value: &'a V) {}
}

/// Checks that `op` has so many operands, results and regions. `None` allows any number.
pub fn expect_counts(
    graph: &Graph<'_>,
    op: OpId,
    [operands, results, regions]: [Option<usize>; 3],
) -> Result<(), OpError> {
    let expect = |what: &str, wanted: Option<usize>, found: usize| match wanted {
        Some(wanted) if wanted != found => {
            let plural: &str = if found == 1 { "" } else { "s" };
            Err(OpError::new(format_args!("it has {found} {what}{plural}, but needs {wanted}")))
        }
        _ => Ok(()),
    };
    expect("operand", operands, graph.operands(op).len())?;
    expect("result", results, graph.results(op).len())?;
    expect("region", regions, graph.regions(op).len())
}

/// `option` with a default that has the type of its field.
pub fn with_default<T: OptionField>(option: KindOption, default: T) -> KindOption {
    match default.to_value() {
        Some(value) => option.with_default(value),
        None => option,
    }
}

/// Has the expansion name a field's type, where an error about that type belongs.
pub fn property<T: PropertyValue>(field: &T) -> &dyn PropertyValue {
    field
}

/// As [`property`].
pub fn property_mut<T: PropertyValue>(field: &mut T) -> &mut dyn PropertyValue {
    field
}
