//! Operator names, and the registry that gives each its table row and its hooks.

mod parser;
mod syntax;

use alloc::sync::Arc;

use opfit_schema::tosa::Op;
pub use opfit_schema::tosa::Trait;
pub use parser::{OperationState, Parameter, ParseError, Parser, ValueName};

/// The name of an operator, registered or not.
#[derive(Clone, Debug)]
pub struct OperationName {
    name: Arc<str>,
    row: Option<&'static Op>,
}

impl OperationName {
    /// The name with its dialect: `tosa.add`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its row in the tables.
    #[doc(hidden)]
    pub fn row(&self) -> Option<&'static Op> {
        self.row
    }

    /// Whether the registry knows it.
    pub fn is_registered(&self) -> bool {
        self.row.is_some()
    }

    /// Parses its custom form into `state`.
    pub fn parse_assembly(
        &self,
        parser: &mut dyn Parser<'_>,
        state: &mut OperationState,
    ) -> Result<(), ParseError> {
        match self.row {
            Some(row) => syntax::parse(row, parser, state),
            None => Err(parser.error(&"this operator has no custom form")),
        }
    }

    /// Whether it is of this kind. An unregistered name has no trait.
    pub fn has_trait(&self, wanted: Trait) -> bool {
        self.row.is_some_and(|row| row.traits.has(wanted))
    }
}

/// Resolves names to operators.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct OperationRegistry {}

impl OperationRegistry {
    /// A registry of the operators in the tables.
    pub fn new() -> Self {
        Self::default()
    }

    /// The operator called `name`, registered or not.
    pub fn intern(&self, name: &str) -> OperationName {
        OperationName { name: name.into(), row: opfit_tables::TOSA.op(name) }
    }
}
