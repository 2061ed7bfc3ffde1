use fit::DialectType;
use fit::context::{Context, Type};

#[derive(DialectType)]
struct Nameless;

#[derive(DialectType)]
#[opfit(name = "tile", chips = ["a1", "a1"])]
struct Tile {
    #[opfit(one_of = ["i8", "bf61"])]
    element: Type,
    #[opfit(range = [8, 1])]
    rows: u8,
    #[opfit(range = [1])]
    columns: u8,
    #[opfit(bits = [8], rnage = [1, 2])]
    index: Type,
}

#[derive(DialectType)]
#[opfit(name = "tosa.buffer")]
struct Buffer {
    get: u8,
}

#[derive(DialectType)]
#[opfit(name = "acme.vector")]
struct Vector<T> {
    lanes: T,
}

#[derive(DialectType)]
#[opfit(name = "acme.pair")]
struct Pair(Type, Type);

#[derive(DialectType)]
#[opfit(name = "acme.mode")]
enum Mode {
    Fast,
}

// Each still has its trait, so nothing is reported here.
fn main() {
    let context = Context::new();
    let _ = (context.register_type::<Nameless>(), context.register_type::<Buffer>());
    let _ = (context.register_type::<Pair>(), context.register_type::<Mode>());
    let _ = Tile::get(&context, context.index(), 1, 1, context.index());
    let _ = Vector::<u8>::get(&context, 4);
}
