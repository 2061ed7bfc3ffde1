use fit::DialectOp;
use fit::graph::{Graph, OpId};
use fit::ops::{OperationRegistry, Printer};

#[derive(Clone, Debug, Default, DialectOp)]
struct Nameless;

#[derive(Clone, Debug, Default, DialectOp)]
#[opfit(name = "gelu", traits = [pure, comutative], verfy = check)]
struct Gelu;

#[derive(Clone, Debug, Default, DialectOp)]
#[opfit(name = "tosa.gelu", print = print)]
struct Reserved;

#[derive(Clone, Debug, Default, DialectOp)]
#[opfit(name = "func.return")]
struct Taken;

#[derive(Clone, Debug, Default, DialectOp)]
#[opfit(name = "acme.shift", fold = print)]
struct Shift {
    #[opfit(required, default)]
    amount: i32,
    mask: u8,
}

#[derive(Clone, Debug, Default, DialectOp)]
#[opfit(name = "acme.borrow")]
struct Borrow<'a>(#[opfit(skip)] &'a str);

#[derive(Clone, Debug, Default, DialectOp)]
#[opfit(name = "acme.mode")]
enum Mode {
    #[default]
    Fast,
}

fn print(_: &Graph<'_>, _: OpId, _: &mut dyn Printer) {}

// Each still has its trait, so nothing is reported here.
fn main() {
    let mut registry = OperationRegistry::new();
    let _ = registry.register::<Nameless>();
    let _ = registry.register::<Gelu>();
    let _ = registry.register::<Shift>();
    let _ = registry.register::<Mode>();
}
