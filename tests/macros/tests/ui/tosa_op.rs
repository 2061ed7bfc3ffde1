use fit::check::ValueType;
use fit::{Checker, Operator, TosaOp};

type T = ValueType<'static>;

#[derive(TosaOp)]
enum Names {
    Conv2 { input: T },
    Softmax { input: T },
    #[opfit(name = "maxpool")]
    Pool { input: T },
    #[opfit(foreign = "tosa.add")]
    Hidden,
}

#[derive(TosaOp)]
enum Fields {
    Add { input1: T, output: T },
    Sub { input1: T, inptu2: T, output: T },
    Abs { input1: T, output: T, cost: u32 },
    Concat { input1: Vec<T>, output: T },
    Ceil { input1: T, #[opfit(name = "input1")] again: T, output: T },
    Exp(T, T),
    Log { input1: Option<T>, output: T },
    MaxPool2d { input: T, output: T, kernel: [i64; 2], stride: [i64; 2], pad: [i64; 2] },
    VariableRead { name: String, output1: T },
}

#[derive(TosaOp)]
#[opfit(name = "add")]
enum Settings {
    #[opfit(nmae = "abs")]
    Magnitude { input1: T, output: T },
    #[opfit(name = abs)]
    Size { input1: T, output: T },
    #[opfit(name = "abs", name = "ceil")]
    Twice { input1: T, output: T },
    Abs { input1: T, output: T, #[opfit(skip, name = "cost")] cost: u32 },
}

#[derive(TosaOp)]
union Either {
    a: u8,
}

// Each still has its trait, so nothing is reported here.
fn check(checker: &mut Checker, ops: (Names, Fields, Settings, Either)) {
    for op in [&ops.0 as &dyn Operator, &ops.1, &ops.2, &ops.3.within(&())] {
        let _ = checker.check_operator(op);
    }
}

fn main() {}
