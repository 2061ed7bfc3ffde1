//! Targets, as a user of the library sees them.

mod kinds;
mod properties;
mod registry;
mod tosa;
mod vendor;

use opfit::target::{Target, TargetKindRegistry};

fn parse(text: &str) -> Target {
    TargetKindRegistry::new().parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}
