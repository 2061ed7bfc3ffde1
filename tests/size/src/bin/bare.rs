//! The program of `one_operator.rs`, without opfit.

fn main() {
    let element: String = std::env::args().nth(1).unwrap_or_default();
    println!("{element}");
}
