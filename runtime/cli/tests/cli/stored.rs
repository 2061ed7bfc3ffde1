//! Files that users stored with an earlier release still mean what they meant.

use crate::opfit;

const FORMAT_1: &str = "runtime/cli/tests/fixtures/format-1";

fn codes(args: &[&str]) -> Vec<String> {
    let model = format!("{FORMAT_1}/model.mlir");
    let reports = opfit(&[&["check", "--format=json", &model], args].concat()).json();
    let diagnostics = reports[0]["diagnostics"].as_array().unwrap();
    diagnostics.iter().map(|found| found["code"].as_str().unwrap().into()).collect()
}

#[test]
fn vendor_and_target_files_of_format_1_open_whole() {
    let (vendor, target) =
        (format!("{FORMAT_1}/wren-lite.toml"), format!("{FORMAT_1}/target.json"));
    assert_eq!(
        codes(&["--target", &vendor]),
        ["wren-floor", "vendor-types", "wren-lanes", "level-limit", "vendor-operator", "wren-half"]
    );
    assert_eq!(
        codes(&["--tables", &vendor, "--target", &target]),
        ["vendor-types", "level-limit", "vendor-operator", "wren-half"]
    );
    let explained = opfit(&["explain", "--tables", &vendor, "wren-lanes"]).stdout(0);
    assert!(explained.contains("A row must fit the lanes."), "{explained}");
}
