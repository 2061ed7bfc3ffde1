//! The compiler's tests.

mod dialect;
mod ir;
mod options;
mod tile;
mod vendor;

use opfit::Diagnostic;

fn codes(reasons: &[Diagnostic]) -> Vec<&'static str> {
    reasons.iter().map(Diagnostic::code).collect()
}
