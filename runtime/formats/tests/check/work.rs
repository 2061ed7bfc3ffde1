//! The limit on the work that rules may cause.

use opfit::Checker;

use crate::{check, codes};

/// A function that starts with `first`, and rescales so many constant values past the range of i32.
fn overflowing(first: &str, count: usize) -> String {
    let ty = format!("tensor<{count}xi32>");
    format!(
        "func.func @f() {{
        {first}
        %x = tosa.const values(dense<2000000000> : {ty}) : () -> {ty}
        %m = tosa.const values(dense<30000> : tensor<1xi16>) : () -> tensor<1xi16>
        %h = tosa.const values(dense<2> : tensor<1xi8>) : () -> tensor<1xi8>
        %z = tosa.const values(dense<0> : tensor<1xi32>) : () -> tensor<1xi32>
        %1 = tosa.rescale %x, %m, %h, %z, %z {{scale32 = false, rounding_mode = SINGLE_ROUND,
            per_channel = false, input_unsigned = false, output_unsigned = false}}
            : ({ty}, tensor<1xi16>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> {ty}
        return
    }}"
    )
}

#[test]
fn no_work_is_spent_on_a_rule_about_a_faulted_operand() {
    let faulted = "%a = tosa.const values(dense<0> : tensor<2xi8>) : () -> tensor<2xi8>
        %s = tosa.const values(dense<0> : tensor<2000000xi32>) : () -> tensor<2000000xi32>
        %0 = tosa.reshape %a, %s : (tensor<2xi8>, tensor<2000000xi32>) -> tensor<2xi8>";
    assert_eq!(codes(&overflowing(faulted, 1_000_000)), ["malformed-operator", "overflow"]);
}

#[test]
fn a_rule_past_the_limit_is_refused_unless_that_is_waived() {
    let text = overflowing("", 50_000_000);
    assert_eq!(codes(&text), ["input-limit"]);
    let mut checker = Checker::for_inference();
    checker.allow("input-limit");
    let report = check(checker, &text);
    assert_eq!((report.fits(), report.undecided_rules()), (true, 1));
}
