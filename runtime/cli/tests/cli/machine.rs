//! What programs read: JSON and SARIF.

use insta::assert_snapshot;
use serde_json::json;

use crate::*;

fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(value).unwrap()
}

#[test]
fn json_has_every_failing_operator() {
    let run = piped(&["check", INT, "--format=json", "--allow=tosa.maximum", "-"], read(DYNAMIC));
    assert_eq!(run.code, 1);
    assert_snapshot!(pretty(&run.json()[0]));
}

#[test]
fn json_has_a_line_for_a_file_that_cannot_be_read() {
    let run = opfit(&["check", "--format=json", "missing.mlir", KWS]);
    let lines = run.json();
    assert_eq!((run.code, run.err.as_str(), lines.len()), (2, "", 2));
    assert_eq!(lines[0]["verdict"], "error");
    assert_eq!(lines[0]["diagnostics"][0]["code"], "unreadable-file");
    assert_eq!((&lines[1]["verdict"], &lines[1]["ops"]), (&json!("pass"), &json!(33)));
}

#[test]
fn an_inferred_target_can_be_pasted() {
    let lines = opfit(&["infer", "--format=json", WIDE, "missing.mlir"]).json();
    let target = &lines[0]["targets"][0];
    assert_eq!(
        (&target["profiles"], &target["extensions"]),
        (&json!(["pro_int"]), &json!(["int16"]))
    );
    assert_eq!(target["forced_by"][1]["name"], "int16");
    opfit(&["check", "--target", target["spelling"].as_str().unwrap(), WIDE]).stdout(0);
    assert_eq!(lines[1]["targets"], json!([]));
}

#[test]
fn sarif_is_one_log_whose_results_name_its_rules() {
    let folder = folder(&[("a b#1.mlir", &read(DYNAMIC)), ("cut.mlir", "func.func @f() {")]);
    let run = opfit_in(&folder, &["check", INT, "--format=sarif", "--allow=add,maximum", "."]);
    assert_eq!((run.code, run.err.as_str()), (2, ""));
    let [mut log] = run.json().try_into().unwrap();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].take();
    for result in log["runs"][0]["results"].as_array().unwrap() {
        assert!(rules.as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
    }
    assert_eq!(log["runs"][0]["tool"]["driver"]["version"].take(), env!("CARGO_PKG_VERSION"));
    assert_snapshot!(pretty(&log));
}

#[test]
fn sarif_of_a_model_that_fits_has_an_empty_list_of_results() {
    assert_eq!(opfit(&["check", "--format=sarif", KWS]).json()[0]["runs"][0]["results"], json!([]));
}
