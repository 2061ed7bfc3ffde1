//! The derives on every shape of type: generic, borrowed, tuples, and made by other macros.

use fit::check::{Constant, Port, ValueType};
use fit::derive::Value;
use fit::ops::OperationRegistry;
use fit::target::{OptionValue, TargetKindRegistry};
use fit::{Checker, DialectOp, Operator, TargetOptions, TosaOp};

fn check(op: &dyn Operator) -> Vec<&'static str> {
    let mut checker = Checker::new("TOSA-1.0+INT+FP+var+8k".parse().unwrap());
    let reasons = checker.check_operator(op).err().unwrap_or_default();
    reasons.iter().map(|reason| reason.code()).collect()
}

fn tensor<'a>(element: &'a str, dims: &'a [i64]) -> ValueType<'a> {
    ValueType::tensor(element, dims)
}

/// Doc comments and other attributes are let be.
#[derive(TosaOp)]
enum Generic<'a, T, S = f32, const N: usize = 2>
where
    T: Copy,
{
    /// Declared in another order than TOSA's.
    Select {
        output: T,
        input3: T,
        input2: T,
        input1: &'a T,
    },
    Concat {
        input1: [T; N],
        axis: u8,
        output: T,
    },
    #[opfit(name = "tosa.concat")]
    Joined {
        input1: &'a [T],
        axis: u64,
        output: T,
    },
    Clamp {
        input: T,
        min_val: S,
        max_val: S,
        nan_mode: Option<&'a str>,
        output: T,
    },
    Abs(#[opfit(name = "input1", also = "output")] T),
    ConstShape {
        values: &'a [i64],
        output: T,
    },
    Variable {
        sym_name: &'a str,
        var_shape: Vec<i64>,
        r#type: &'a str,
        initial_value: Option<T>,
    },
    VariableRead {
        name: String,
        variable: Option<T>,
        output1: T,
    },
}

type Op<'a> = Generic<'a, ValueType<'a>>;

#[derive(TosaOp)]
enum Never {}

#[test]
fn fields_are_put_in_tosas_order() {
    let (condition, value) = (tensor("bool", &[2]), tensor("i32", &[2]));
    let select = Op::Select { output: value, input3: value, input2: value, input1: &condition };
    assert_eq!((select.name(), select.count(Port::Operands)), ("tosa.select", 3));
    assert_eq!(select.value_type(Port::Operands, 0), condition);
    assert!(check(&select).is_empty());
    assert!(check(&Op::Abs(value)).is_empty());
    assert!(None::<Never>.is_none_or(|never| check(&never).is_empty()));
}

#[test]
fn lists_and_attributes_may_be_generic() {
    let (half, output) = (tensor("i8", &[2]), tensor("i8", &[4]));
    assert!(check(&Op::Concat { input1: [half; 2], axis: 0, output }).is_empty());
    assert!(check(&Op::Joined { input1: &[half; 2], axis: 0, output }).is_empty());
    let past_i64 = Op::Joined { input1: &[half; 2], axis: u64::MAX, output };
    assert_eq!(check(&past_i64), ["invalid-attribute"]);

    let input = tensor("f32", &[2]);
    let clamp =
        |min_val, nan_mode| Op::Clamp { input, min_val, max_val: 6.0, nan_mode, output: input };
    assert!(check(&clamp(0.0, Some("IGNORE"))).is_empty());
    assert_eq!(check(&clamp(0.0, Some("DROP"))), ["invalid-attribute"]);
    assert_eq!(check(&clamp(f32::NAN, None)).len(), 1);
}

#[test]
fn constant_shapes_and_variables() {
    let shape = |len| check(&Op::ConstShape { values: &[2, 3], output: ValueType::Shape(len) });
    assert_eq!((shape(2), shape(1)), (vec![], vec!["constant-type"]));

    let (held, other) = (tensor("i8", &[4]), tensor("i8", &[5]));
    let declare = |initial_value| {
        check(&Op::Variable { sym_name: "state", var_shape: vec![4], r#type: "i8", initial_value })
    };
    assert_eq!((declare(None), declare(Some(held))), (vec![], vec![]));
    assert_eq!(declare(Some(other)), ["variable-type"]);

    let read =
        |variable| check(&Op::VariableRead { name: "state".into(), variable, output1: held });
    assert!(read(Some(held)).is_empty());
    assert_eq!(read(Some(other)), ["variable-type"]);
    assert_eq!(read(None), ["undeclared-variable"]);
}

struct Arena<'a>(&'a [ValueType<'a>]);

impl Value<Arena<'_>> for usize {
    fn value_type<'a>(&'a self, arena: &'a Arena<'_>) -> ValueType<'a> {
        arena.0[*self]
    }
}

macro_rules! unary {
    ($name:ident, $value:ty, $result:ident) => {
        #[derive(TosaOp)]
        #[opfit(graph = Arena<'_>)]
        struct $name {
            input1: $value,
            $result: $value,
        }
    };
}
unary!(BitwiseNot, usize, output);

#[test]
fn the_graph_may_borrow() {
    let arena = Arena(&[tensor("i8", &[2]), tensor("i8", &[3])]);
    assert!(check(&BitwiseNot { input1: 0, output: 0 }.within(&arena)).is_empty());
    assert_eq!(check(&BitwiseNot { input1: 0, output: 1 }.within(&arena)), ["shape-mismatch"]);
}

#[test]
fn an_operator_that_fits_costs_no_allocation() {
    #[derive(TosaOp)]
    struct Reshape<T> {
        input1: T,
        shape: T,
        output: T,
    }
    let runtime = |dims| (tensor("i8", dims), Constant::Runtime);
    let shape = (ValueType::Shape(1), Constant::Integers(&[6]));
    let op = Reshape { input1: runtime(&[2, 3]), shape, output: runtime(&[6]) };
    let mut checker = Checker::new("TOSA-1.0+INT+8k".parse().unwrap());
    checker.check_operator(&op).unwrap();
    let again = allocation_counter::measure(|| checker.check_operator(&op).unwrap());
    assert_eq!(again.count_total, 0);
}

/// A DSP,
/// in two lines.
///
/// Only the first paragraph describes it.
#[derive(Debug, PartialEq, TargetOptions)]
#[opfit(device_type = 12)]
struct EdgeDSP<T> {
    #[opfit(default)]
    lanes: T,
    #[opfit(default = "v2")]
    r#type: String,
    #[opfit(default = ["mac", "fft"])]
    units: Vec<String>,
    #[opfit(default = Some(-1))]
    bank: Option<i8>,
    #[opfit(skip)]
    cache: Vec<u8>,
}

#[test]
fn options_have_defaults_of_their_own_types() {
    let registry = TargetKindRegistry::new();
    let units = vec!["mac".to_owned(), "fft".to_owned()];
    let plain = EdgeDSP { lanes: 0u16, r#type: "v2".into(), units, bank: Some(-1), cache: vec![] };
    assert_eq!(EdgeDSP::parse(&registry, "edge-dsp"), Ok(plain));
    let kind = registry.get("edge-dsp").unwrap();
    assert_eq!((kind.doc(), kind.device_type()), ("A DSP, in two lines.", 12));
    assert_eq!(kind.option("type").unwrap().default(), Some(&OptionValue::from("v2")));
    assert!(kind.option("cache").is_none());
}

#[derive(Clone, Debug, DialectOp)]
#[opfit(name = "acme.fill")]
struct Fill<T> {
    value: T,
    #[opfit(default = [1, 1], name = "tile")]
    step: Vec<i64>,
    label: Option<String>,
}

/// Nothing of the prelude, and no name `fit` or `opfit`, is in scope here.
#[no_implicit_prelude]
mod bare {
    mod facade {
        pub(super) use ::fit as inner;
    }

    #[derive(
        ::core::clone::Clone,
        ::core::fmt::Debug,
        ::core::default::Default,
        ::fit::DialectOp,
        ::fit::TargetOptions,
    )]
    #[opfit(name = "acme.barrier", crate = facade::inner)]
    pub(super) struct Barrier;

    #[derive(::fit::DialectType)]
    #[opfit(name = "acme.token")]
    pub(super) struct Token;

    #[derive(::fit::TosaOp)]
    pub(super) struct Yield<T> {
        pub(super) inputs: [T; 1],
    }
}

#[test]
fn operators_may_be_generic_or_empty() {
    let mut registry = OperationRegistry::new();
    let fill = registry.register::<Fill<f32>>().unwrap();
    assert!(fill.attribute_names().eq(["value", "tile", "label"]));
    assert_eq!(Fill::<f32>::default().step, [1, 1]);
    assert_eq!(registry.register::<bare::Barrier>().unwrap().attribute_names().count(), 0);
    assert_eq!(<bare::Token as fit::DialectType>::NAME, "acme.token");
    assert_eq!(bare::Yield { inputs: [tensor("i8", &[1])] }.count(Port::Operands), 1);
}
