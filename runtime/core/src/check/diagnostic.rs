//! One finding.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use crate::graph::{Argument, OpId};

/// Whether a finding decides the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The model may fit all the same.
    Warning,
    /// The model does not fit.
    Error,
}

/// One reason why a model does not fit, or a warning.
///
/// Its text may quote the model. Control characters in it are escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub(super) severity: Severity,
    pub(super) code: &'static str,
    pub(super) op: Option<OpId>,
    pub(super) operator: Option<Arc<str>>,
    pub(super) message: Box<str>,
    pub(super) types: Option<Arc<str>>,
    pub(super) help: Option<Arc<str>>,
    pub(super) rule: Option<&'static str>,
    pub(super) origin: Option<Arc<Origin>>,
    pub(super) reason: Arc<str>,
    /// Whether no TOSA target at all would accept the operator.
    pub(super) fatal: bool,
}

impl Diagnostic {
    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Its stable code, such as `missing-extension`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The operator in the graph, if a graph was checked and one operator is at fault.
    pub fn op(&self) -> Option<OpId> {
        self.op
    }

    /// The name of the operator at fault.
    pub fn operator(&self) -> Option<&str> {
        self.operator.as_deref()
    }

    /// What is wrong, with the values that make it so.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The operator's element types in short: `(i16, i8) -> i48`.
    pub fn types(&self) -> Option<&str> {
        self.types.as_deref()
    }

    /// What to change.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The rule that was broken, as its table writes it.
    pub fn rule(&self) -> Option<&'static str> {
        self.rule
    }

    /// Where the cause enters the model, if it can be traced.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)
    }
}

impl core::error::Error for Diagnostic {}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// Where a dynamic dimension or a stray element type enters a model.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(super) op: OpId,
    pub(super) argument: Option<Argument>,
    pub(super) message: String,
    pub(super) element: Option<String>,
}

impl Origin {
    /// The operator that makes the value, or the function that takes it.
    pub fn op(&self) -> OpId {
        self.op
    }

    /// The argument, if the value is an input.
    pub fn argument(&self) -> Option<Argument> {
        self.argument
    }

    /// The element type that enters here, unless it is a dynamic shape that does.
    pub fn element(&self) -> Option<&str> {
        self.element.as_deref()
    }

    /// What enters here: ``input 0 of `main` has a dynamic shape, tensor<?x49x10x1xi8>``.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op && self.message == other.message
    }
}
