//! The chips that the compiler knows, and the options of its simulator.

use opfit::target::{TargetEnv, TargetError, TargetKindRegistry, Vendor};
use opfit::{TargetOptions, include_tables};

pub static PICO: &Vendor = include_tables!("../targets/pico.toml");

/// The smaller chip, as `build.rs` wrote it.
pub mod lite {
    include!(concat!(env!("OUT_DIR"), "/lite.rs"));
}

/// The chip that `text` names, such as `pico -weight_buffer=8192`.
pub fn chip(text: &str) -> Result<TargetEnv, TargetError> {
    let registry = TargetKindRegistry::new();
    registry.register_vendor(PICO)?;
    registry.register_vendor(lite::TARGET)?;
    TargetEnv::from_target(&registry.parse(text)?)
}

/// The simulator of the pico.
#[derive(Debug, PartialEq, TargetOptions)]
#[opfit(keys = ["pico", "cpu"])]
pub struct PicoSim {
    /// The clock, in MHz.
    pub clock: u32,
    /// Cores that work at once.
    #[opfit(default = 2)]
    pub cores: u8,
    /// The file that a trace goes to.
    #[opfit(name = "trace-file")]
    pub trace: Option<String>,
}
