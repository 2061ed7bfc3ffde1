//! Runs the tests of `tests/user-crate`, which is a workspace of its own.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::in_repository;

#[test]
fn the_users_crate_passes_its_tests() {
    let folder = in_repository("tests/user-crate");
    // With our lock file it needs only what has been fetched already.
    fs::copy(in_repository("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    // trybuild's folder, and the settings that it builds the generator with: one build serves both.
    let output = Command::new(env!("CARGO"))
        .args(["test", "--offline"])
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild"))
        .envs([("CARGO_INCREMENTAL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "false")])
        .current_dir(folder)
        .output()
        .unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}
