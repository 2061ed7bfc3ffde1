//! Targets: what a model is checked against.

mod env;
mod error;
mod member;

pub use env::TargetEnv;
pub use error::{TargetError, TargetErrorKind};
pub use member::{Extension, Level, Member, Profile, SpecVersion};
