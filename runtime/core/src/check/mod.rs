//! The checker. It first works out what each operator requires, then compares that with the
//! target, so that verdicts, hints and inferred targets cannot disagree.

mod alone;
mod bind;
mod checker;
mod constants;
mod diagnostic;
mod form;
mod graph_op;
mod in_graph;
mod infer;
mod inspect;
mod ledger;
mod memo;
mod message;
mod operator;
mod origin;
mod plan;
mod precedents;
mod previous;
mod repeats;
mod report;
mod rules;
mod structure;
mod subject;
mod tensors;
mod types;
mod waiver;
mod walk;

pub(crate) use alone::{computed_shape, signature_of, verify, verify_regions};
pub use checker::Checker;
pub use diagnostic::{Diagnostic, Origin, Severity};
pub use infer::{Forcing, Part, SmallestTarget};
pub use operator::{AttributeValue, Constant, ElementType, Operator, Port, ValueType};
pub use report::{Group, Report, TargetSource};
