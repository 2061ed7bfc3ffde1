//! An operator that is like one before it gets the verdict that it gets alone.

use opfit::{Checker, Severity};

use crate::case::{CASES, Case};

/// The model's function under a new name. An operator that is the first to use an input is always
/// checked in full, so another uses them all before it.
fn function(model: &str, number: usize) -> String {
    let (inputs, body) = model.split_once("@main(").unwrap().1.split_once(") {\n").unwrap();
    let (names, types): (Vec<_>, Vec<_>) =
        inputs.split(", ").filter_map(|input| input.split_once(": ")).unzip();
    let (names, types, body) =
        (names.join(", "), types.join(", "), body.strip_suffix("}\n").unwrap());
    format!("func.func @f{number}({inputs}) {{\n\"use.all\"({names}) : ({types}) -> ()\n{body}")
}

fn findings(case: &Case, models: &[&str]) -> (Vec<String>, usize) {
    let functions: String = models.iter().zip(0..).map(|(model, n)| function(model, n)).collect();
    // The reader shares more of the attributes in a longer text.
    let text = functions + &" ".repeat(1 << 15);
    let model = opfit_formats::read(text.as_bytes()).expect(&case.place);
    let report = Checker::new(case.report.target().clone()).allow("use.*").check(model.graph());
    let errors = report.diagnostics().iter().filter(|one| one.severity() == Severity::Error);
    (errors.map(|error| error.message().into()).collect(), report.undecided_rules())
}

#[test]
fn a_case_gives_the_same_errors_after_others_like_it() {
    for case in CASES.iter().filter(|case| !case.text.contains("tosa.variable")) {
        let models = [&*case.unedited, &case.unedited, &case.text, &case.text, &case.unedited];
        let alone = models.map(|model| findings(case, &[model]));
        let undecided = alone.iter().map(|found| found.1).sum();
        let errors = alone.into_iter().flat_map(|found| found.0).collect();
        assert_eq!(findings(case, &models), (errors, undecided), "{}", case.place);
    }
}
