//! Custom forms of other dialects neither stop the reader nor hide an operator.

use opfit_formats::Syntax;

use crate::{convert, names, refusal};

const LOOP: &str = r#"#map = affine_map<(d0) -> (d0)>
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %c = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %r = scf.for %i = %c to %c step %c iter_args(%sum = %e) -> tensor<4xf32> {
    %n = tosa.abs %sum : (tensor<4xf32>) -> tensor<4xf32>
    scf.yield %n : tensor<4xf32>
  } {acme.unroll}
  %g = linalg.generic {indexing_maps = [#map]} outs(%r : tensor<4xf32>) {
  ^bb0(%out: f32):
    %p = arith.cmpf "oeq", %out, %out : f32
    linalg.yield %out : f32
  } -> tensor<4xf32> loc("here")
  vector.print str "tosa.exp } "
  %s = stablehlo.reduce(%g init: %a) applies stablehlo.add across dimensions = [0] : tensor<4xf32>
  %t:2 = call @g(%s) : (tensor<4xf32>) -> (tensor<4xf32>, i1)
  "tosa.exp"(%t#0) : (tensor<4xf32>) -> tensor<4xf32>
  cf.br ^next(%g : tensor<4xf32>)
^next(%z: tensor<4xf32>):
  return %z : tensor<4xf32>
}"#;

const OPERATORS: &str = "func.func arith.constant tensor.empty scf.for tosa.abs scf.yield \
    linalg.generic arith.cmpf linalg.yield vector.print stablehlo.reduce func.call tosa.exp cf.br \
    func.return";

#[test]
fn every_operator_is_found_whatever_the_line_breaks() {
    assert_eq!(names(LOOP), OPERATORS);
    assert_eq!(names(&LOOP.replace('\n', " ")), OPERATORS);
    assert_eq!(names(&LOOP.replace(" : ", "\n:\n").replace(" = ", "\n=\n")), OPERATORS);
}

#[test]
fn they_are_printed_back_with_the_new_names() {
    let printed = convert(LOOP, Syntax::Llvm22);
    for line in [
        "%2 = scf.for %arg1 = %0 to %0 step %0 iter_args(%arg2 = %1) -> tensor<4xf32> {\n",
        "    %3 = tosa.abs %arg2 : ",
        "} {acme.unroll}\n",
        "{indexing_maps = [affine_map<(d0) -> (d0)>]} outs(%2 : tensor<4xf32>) {\n",
        "} -> tensor<4xf32> loc(\"here\")\n",
        "%7, %8 = func.call @g(%6) : ",
        "cf.br ^bb1(%4 : tensor<4xf32>)\n",
    ] {
        assert!(printed.contains(line), "{line}\n{printed}");
    }
    assert_eq!(convert(&printed, Syntax::Llvm22), printed);
}

#[test]
fn a_result_takes_the_type_of_its_first_use() {
    let with_second_use = |ty: &str| {
        format!("module {{ %0 = x.y \"a.b\"(%0) : (i8) -> () \"a.b\"(%0) : ({ty}) -> () }}")
    };
    assert_eq!(names(&with_second_use("i8")), "builtin.module x.y a.b a.b");
    assert!(refusal(&with_second_use("i16")).message().contains("another type"));
}

#[test]
fn a_region_may_have_a_default_dialect() {
    let text = "util.func @f(%a: tensor<i8>) {\n  barrier %a\n  \
        %0 = tosa.abs %a : (tensor<i8>) -> tensor<i8>\n}";
    assert_eq!(names(text), "util.func barrier tosa.abs");
}

#[test]
fn an_operator_that_cannot_be_placed_is_refused_rather_than_hidden() {
    let error = refusal("module { x.y [ %0 = tosa.const_shape : () -> !tosa.shape<0> ] }");
    assert!(error.message().contains("inside syntax"), "{error}");
}
