//! One operator, checked before it is run.

use opfit::check::ValueType;
use opfit::target::TargetEnv;
use opfit::{Checker, Diagnostic, TosaOp};

#[derive(TosaOp)]
struct Add<'a> {
    input1: ValueType<'a>,
    input2: ValueType<'a>,
    output: ValueType<'a>,
}

/// Whether `target` can add two tensors of this type.
pub fn can_add(target: TargetEnv, element: &str, dims: &[i64]) -> Result<(), Vec<Diagnostic>> {
    let tensor = ValueType::tensor(element, dims);
    Checker::new(target).check_operator(&Add { input1: tensor, input2: tensor, output: tensor })
}
