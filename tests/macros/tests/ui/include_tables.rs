use fit::include_tables;
use fit::target::{TargetEnv, Vendor};

static MISTAKEN: &Vendor = include_tables!("mistaken.toml");
static ABSENT: &Vendor = include_tables!("absent.toml");

fn main() {
    TargetEnv::from_vendor(MISTAKEN);
    TargetEnv::from_vendor(ABSENT);
    TargetEnv::from_vendor(include_tables!(npu.toml));
    TargetEnv::from_vendor(include_tables!());
}
