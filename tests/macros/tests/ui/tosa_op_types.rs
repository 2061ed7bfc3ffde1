use fit::TosaOp;
use fit::check::ValueType;

type T = ValueType<'static>;

struct Handle(u32);

#[derive(TosaOp)]
enum Op {
    Abs { input1: Handle, output: T },
    ReduceSum { input: T, axis: char, output: T },
    Concat { input1: Handle, axis: i32, output: T },
    WhileLoop { input_list: Vec<T>, output_list: Vec<T>, cond_graph: u8, body_graph: u16 },
    Wrapped(Handle),
}

fn main() {}
