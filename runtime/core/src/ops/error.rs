//! Why a hook or the registry refused.

use alloc::string::{String, ToString};
use core::fmt;

use crate::check::Diagnostic;

/// Why an operator, or one of its attributes, is not valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpError {
    code: &'static str,
    message: String,
}

impl OpError {
    /// A fault that an operator's own verifier found.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::with_code("malformed-operator", message)
    }

    fn with_code(code: &'static str, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub(super) fn missing(name: &str) -> Self {
        Self::with_code("invalid-attribute", format_args!("the attribute `{name}` is missing"))
    }

    pub(super) fn mistyped(name: &str, expected: impl fmt::Display) -> Self {
        Self::with_code(
            "invalid-attribute",
            format_args!("the attribute `{name}` must be {expected}"),
        )
    }

    /// Its diagnostic code.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl From<&Diagnostic> for OpError {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self::with_code(diagnostic.code(), diagnostic.message())
    }
}

impl fmt::Display for OpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for OpError {}

/// Why an operator or an interface could not be added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegistryError {
    /// An operator of this name is registered already.
    AlreadyRegistered(String),
    /// This name is not of the form `dialect.operator`.
    NoDialect(String),
    /// This name is in the `tosa` dialect, whose operators the tables alone define.
    Reserved(String),
    /// No operator of this name is registered.
    Unregistered(String),
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AlreadyRegistered(name) => write!(f, "`{name}` is registered already"),
            Self::NoDialect(name) => write!(f, "`{name}` is not of the form `dialect.operator`"),
            Self::Reserved(name) => write!(f, "`{name}` is in a dialect that cannot be extended"),
            Self::Unregistered(name) => write!(f, "`{name}` is not registered"),
        }
    }
}

impl core::error::Error for RegistryError {}
