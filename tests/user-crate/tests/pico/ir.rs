//! The compiler's own IR, checked in place.

use opfit::Checker;
use pico::eager::can_add;
use pico::ir::{Block, Conv2d, Graph, Id, Nan, Op};

use crate::codes;

const INT: &str = "TOSA-1.0+INT+8k";

fn check(target: &str, build: impl FnOnce(&mut Graph) -> Op) -> Vec<&'static str> {
    let mut graph = Graph::default();
    let op = build(&mut graph);
    graph.ops.push(op);
    codes(&graph.check(&mut Checker::new(pico::target::chip(target).unwrap())))
}

fn conv(graph: &mut Graph, channels: i64, edit: impl FnOnce(&mut Conv2d, &mut Graph)) -> Op {
    let zero = graph.splat("i8", &[1], 0);
    let mut conv = Conv2d {
        input: graph.tensor("i8", &[1, 8, 8, 4]),
        weight: graph.splat("i8", &[channels, 3, 3, 4], 1),
        bias: graph.splat("i32", &[channels], 0),
        input_zp: zero,
        weight_zp: zero,
        output: graph.tensor("i32", &[1, 8, 8, channels]),
        pad: [1; 4],
        stride: [1; 2],
        dilation: [1; 2],
        accumulator: "i32",
        core: 0,
    };
    edit(&mut conv, graph);
    Op::Conv(Box::new(conv))
}

#[test]
fn one_operator() {
    assert_eq!(can_add(INT.parse().unwrap(), "i32", &[2, 3]), Ok(()));
    let reasons = can_add(INT.parse().unwrap(), "f32", &[2, 3]).unwrap_err();
    assert_eq!(codes(&reasons), ["missing-profile"]);
}

#[test]
fn attributes_and_constants_are_read() {
    assert!(check(INT, |graph| conv(graph, 16, |_, _| {})).is_empty());
    assert_eq!(check(INT, |graph| conv(graph, 16, |op, _| op.pad[0] = 0)), ["output-size"]);
    let late = |op: &mut Conv2d, graph: &mut Graph| op.input_zp = graph.tensor("i8", &[1]);
    assert_eq!(check(INT, |graph| conv(graph, 16, late)), ["not-constant"]);
    assert_eq!(check(INT, |graph| conv(graph, 16, |op, _| op.accumulator = "f32")).len(), 1);
}

#[test]
fn a_vendors_rules_hold_for_it() {
    assert!(check("pico", |graph| conv(graph, 16, |_, _| {})).is_empty());
    assert_eq!(check("pico-lite", |graph| conv(graph, 16, |_, _| {})), ["pico-weights"]);
    assert!(check("pico-lite -weight_buffer=576", |graph| conv(graph, 16, |_, _| {})).is_empty());

    let softmax = |classes| {
        check("pico", |graph| Op::Custom {
            domain_name: "pico",
            operator_name: "softmax",
            implementation_attrs: Vec::new(),
            input_list: vec![graph.tensor("i8", &[1, classes])],
            output_list: vec![graph.tensor("i8", &[1, classes])],
        })
    };
    assert_eq!((softmax(10), softmax(1000)), (vec![], vec!["pico-classes"]));
}

#[test]
fn lists_shapes_and_scalars() {
    let concat = |parts| {
        check(INT, |graph| Op::Concat {
            input1: vec![graph.tensor("i8", &[2, 3]); parts],
            axis: 1,
            output: graph.tensor("i8", &[2, 9]),
        })
    };
    assert_eq!((concat(3), concat(2)), (vec![], vec!["output-size"]));

    let reshape = |to: &[i64]| {
        check(INT, |graph| Op::Reshape {
            input1: graph.tensor("i8", &[2, 3]),
            shape: graph.shape(to),
            output: graph.tensor("i8", &[3, 2]),
        })
    };
    assert_eq!((reshape(&[3, 2]), reshape(&[6, 1])), (vec![], vec!["output-size"]));

    let relu = |min_val| {
        check(INT, |graph| {
            let input = graph.tensor("i8", &[4]);
            Op::Relu { input, min_val, max_val: 6, output: input }
        })
    };
    assert_eq!((relu(0).len(), relu(7).len()), (0, 1));
}

#[test]
fn an_attribute_with_a_default_may_be_absent() {
    for nan_mode in [None, Some(Nan::Keep), Some(Nan::Ignore)] {
        let pool = |graph: &mut Graph| Op::MaxPool2d {
            input: graph.tensor("f32", &[1, 4, 4, 1]),
            kernel: [2, 2],
            stride: [2, 2],
            pad: [0; 4],
            nan_mode,
            output: graph.tensor("f32", &[1, 2, 2, 1]),
        };
        assert!(check("TOSA-1.0+FP+8k", pool).is_empty());
    }
}

/// Branches within branches, the innermost of which yields `yielded`.
fn branch(graph: &mut Graph, depth: usize, value: Id, yielded: Id) -> Op {
    let block = |ops, yielded| Block { arguments: vec![value], ops, yields: vec![yielded] };
    Op::CondIf {
        condition: graph.tensor("bool", &[]),
        input_list: vec![value],
        then_graph: match depth {
            1 => block(vec![Op::Add { input1: value, input2: value, output: value }], yielded),
            _ => block(vec![branch(graph, depth - 1, value, yielded)], value),
        },
        else_graph: block(Vec::new(), value),
        output_list: vec![value],
    }
}

#[test]
fn regions_and_their_nesting() {
    let nest = |target, depth, yielded| {
        check(target, |graph| {
            let (value, yielded) = (graph.tensor("i32", &[4]), graph.tensor(yielded, &[4]));
            branch(graph, depth, value, yielded)
        })
    };
    assert!(nest("pico", 6, "i32").is_empty());
    assert_eq!(nest("pico", 7, "i32"), ["level-limit"]);
    assert_eq!(nest("pico", 1, "i8"), ["region-signature"]);
    assert_eq!(nest(INT, 1, "i32"), ["missing-extension"]);
}

#[test]
fn a_foreign_operator_fails_unless_it_is_allowed() {
    let mut graph = Graph::default();
    let value = graph.tensor("i8", &[1]);
    graph.ops.push(Op::Trace(value));
    let mut checker = Checker::new(INT.parse().unwrap());
    assert_eq!(codes(&graph.check(&mut checker)), ["foreign-operator"]);
    assert!(graph.check(checker.allow("pico.*")).is_empty());
}
