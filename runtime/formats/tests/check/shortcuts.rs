//! Operators that share some of their parts with one that has passed.

use crate::codes;

/// Enough operators and text for the checker and the reader to make room for what repeats.
fn function(inputs: &str, body: &str) -> String {
    let filler = (0..2000)
        .map(|n| format!("%f{n} = tosa.const values(dense<0> : tensor<i8>) : () -> tensor<i8>\n"));
    format!("func.func @f({inputs}) {{\n{}{body}return\n}}", filler.collect::<String>())
}

fn constant(name: &str, value: i32, ty: &str) -> String {
    format!(
        "%{name} = \"tosa.const\"() <{{values = dense<{value}> : tensor<1x{ty}>}}> : () -> tensor<1x{ty}>\n"
    )
}

#[test]
fn data_that_has_passed_in_one_place_is_judged_again_in_another() {
    let rescale = |unsigned: bool, [multiplier, shift, zero_point]: [&str; 3]| {
        format!(
            "\"tosa.rescale\"(%a, %{multiplier}, %{shift}, %{zero_point}, %small) <{{scale32 = false,
            rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = {unsigned}, output_unsigned = false}}>
            : (tensor<2xi16>, tensor<1xi16>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<2xi8>\n"
        )
    };
    let constants =
        [("zero", 0, "i16"), ("low", -32768, "i16"), ("small", 1, "i8"), ("shift", 9, "i8")];
    let constants = constants.map(|(name, value, ty)| constant(name, value, ty)).concat();
    let sound =
        [rescale(true, ["zero", "shift", "low"]), rescale(false, ["zero", "shift", "zero"])];
    for (last, wanted) in [
        (rescale(false, ["zero", "shift", "zero"]), &[][..]),
        (rescale(false, ["zero", "shift", "low"]), &["zero-point"]),
        (rescale(true, ["low", "shift", "low"]), &["multiplier-range"]),
        (rescale(true, ["zero", "small", "low"]), &["shift-range"]),
    ] {
        let body = constants.clone() + &sound.concat().repeat(4) + &last.repeat(3);
        assert_eq!(codes(&function("%a: tensor<2xi16>", &body)), wanted.repeat(3));
    }
}

#[test]
fn a_window_is_judged_again_where_only_a_size_has_changed() {
    let pool = |input: &str, height: usize| {
        format!(
            "tosa.max_pool2d %{input} {{kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}}
            : (tensor<1x{height}x4x1xi8>) -> tensor<1x2x2x1xi8>\n"
        )
    };
    let inputs = "%a: tensor<1x4x4x1xi8>, %b: tensor<1x5x4x1xi8>, %c: tensor<1x6x4x1xi8>";
    let body = [pool("a", 4), pool("b", 5), pool("b", 5), pool("c", 6), pool("a", 4)].concat();
    assert_eq!(
        codes(&function(inputs, &body)),
        ["stride-remainder", "stride-remainder", "output-size"]
    );
}
