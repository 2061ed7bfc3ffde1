//! The compiler's own IR, which opfit checks in place.

use opfit::check::{AttributeValue, Constant, ValueType};
use opfit::derive::{AttributeField, Region, Value, kind};
use opfit::{Checker, Diagnostic, TosaOp};

/// A model: its values, and the operators that compute them.
#[derive(Default)]
pub struct Graph {
    values: Vec<Stored>,
    pub ops: Vec<Op>,
}

/// A value of a [`Graph`].
#[derive(Clone, Copy)]
pub struct Id(usize);

enum Stored {
    Tensor { element: &'static str, dims: Vec<i64>, data: Option<Vec<i64>> },
    Shape(Vec<i64>),
}

/// One arm of a branch.
pub struct Block {
    pub arguments: Vec<Id>,
    pub ops: Vec<Op>,
    pub yields: Vec<Id>,
}

#[derive(TosaOp)]
#[opfit(graph = Graph)]
pub enum Op {
    Add {
        input1: Id,
        input2: Id,
        output: Id,
    },
    Concat {
        input1: Vec<Id>,
        axis: usize,
        output: Id,
    },
    Reshape {
        input1: Id,
        shape: Id,
        output: Id,
    },
    Conv(Box<Conv2d>),
    #[opfit(name = "clamp")]
    Relu {
        input: Id,
        min_val: i8,
        max_val: i8,
        output: Id,
    },
    MaxPool2d {
        input: Id,
        kernel: [i64; 2],
        stride: [i64; 2],
        pad: [i64; 4],
        nan_mode: Option<Nan>,
        output: Id,
    },
    Const {
        #[opfit(also = "values")]
        output: Id,
    },
    CondIf {
        condition: Id,
        input_list: Vec<Id>,
        then_graph: Block,
        else_graph: Block,
        output_list: Vec<Id>,
    },
    Custom {
        domain_name: &'static str,
        operator_name: &'static str,
        implementation_attrs: Vec<u8>,
        input_list: Vec<Id>,
        output_list: Vec<Id>,
    },
    #[opfit(foreign = "pico.trace")]
    Trace(Id),
}

#[derive(TosaOp)]
#[opfit(graph = Graph)]
pub struct Conv2d {
    pub input: Id,
    pub weight: Id,
    pub bias: Id,
    pub input_zp: Id,
    pub weight_zp: Id,
    pub output: Id,
    pub pad: [i64; 4],
    pub stride: [i64; 2],
    pub dilation: [i64; 2],
    #[opfit(name = "acc_type")]
    pub accumulator: &'static str,
    /// Where the scheduler has put it.
    #[opfit(skip)]
    pub core: u8,
}

/// What pooling makes of a NaN.
pub enum Nan {
    Keep,
    Ignore,
}

impl Value<Graph> for Id {
    fn value_type<'a>(&'a self, graph: &'a Graph) -> ValueType<'a> {
        match &graph.values[self.0] {
            Stored::Tensor { element, dims, .. } => ValueType::tensor(element, dims),
            Stored::Shape(entries) => ValueType::Shape(entries.len()),
        }
    }

    fn constant<'a>(&'a self, graph: &'a Graph) -> Constant<'a> {
        match &graph.values[self.0] {
            Stored::Tensor { data: Some(all), .. } | Stored::Shape(all) => Constant::Integers(all),
            Stored::Tensor { data: None, .. } => Constant::Runtime,
        }
    }
}

impl Region<Graph> for Block {
    type Value = Id;

    fn inputs(&self, _: &Graph) -> &[Id] {
        &self.arguments
    }

    fn outputs(&self, _: &Graph) -> &[Id] {
        &self.yields
    }
}

impl AttributeField<kind::Case, Graph> for Nan {
    fn attribute(&self, _: &Graph) -> AttributeValue<'_> {
        AttributeValue::Case(match self {
            Self::Keep => "PROPAGATE",
            Self::Ignore => "IGNORE",
        })
    }
}

impl Graph {
    /// A tensor that is known only when the model runs.
    pub fn tensor(&mut self, element: &'static str, dims: &[i64]) -> Id {
        self.add(Stored::Tensor { element, dims: dims.into(), data: None })
    }

    /// A constant tensor that is `value` throughout.
    pub fn splat(&mut self, element: &'static str, dims: &[i64], value: i64) -> Id {
        let output: Id =
            self.add(Stored::Tensor { element, dims: dims.into(), data: Some(vec![value]) });
        self.ops.push(Op::Const { output });
        output
    }

    /// A constant shape.
    pub fn shape(&mut self, entries: &[i64]) -> Id {
        self.add(Stored::Shape(entries.into()))
    }

    fn add(&mut self, value: Stored) -> Id {
        self.values.push(value);
        Id(self.values.len() - 1)
    }

    /// Every reason why the model does not fit the checker's target.
    pub fn check(&self, checker: &mut Checker) -> Vec<Diagnostic> {
        let mut reasons: Vec<Diagnostic> = Vec::new();
        self.walk(&self.ops, 0, checker, &mut reasons);
        reasons
    }

    fn walk(&self, ops: &[Op], depth: usize, checker: &mut Checker, reasons: &mut Vec<Diagnostic>) {
        for op in ops {
            if let Err(found) = checker.check_operator(&op.within(self).nested(depth)) {
                reasons.extend(found);
            }
            if let Op::CondIf { then_graph, else_graph, .. } = op {
                self.walk(&then_graph.ops, depth + 1, checker, reasons);
                self.walk(&else_graph.ops, depth + 1, checker, reasons);
            }
        }
    }
}
