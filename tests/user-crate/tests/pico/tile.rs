//! The dialect's type, in a context.

use std::error::Error;

use opfit::context::Context;
use pico::dialect::Tile;

#[test]
fn a_tile_is_unique_and_is_read_as_it_is_printed() -> Result<(), Box<dyn Error>> {
    let context = Context::new();
    context.register_type::<Tile>()?;
    let ty = Tile::get(&context, context.integer(8)?, 16)?;
    assert_eq!(ty.to_string(), "!pico.tile<i8, 16>");
    assert_eq!(opfit_formats::parse_type(&context, "!pico.tile<i8, 16>")?, ty);
    assert_eq!(ty.cast::<Tile>().map(|tile| tile.rows()), Some(16));

    assert!(ty.check_target(&pico::target::chip("pico")?.to_target()?).is_ok());
    assert!(ty.check_target(&"llvm".parse()?).is_err());
    Ok(())
}

#[test]
fn its_parameters_are_checked() -> Result<(), Box<dyn Error>> {
    let context = Context::new();
    context.register_type::<Tile>()?;
    for (bits, rows, named) in [(32, 16, "element"), (8, 65, "rows")] {
        let error = Tile::get(&context, context.integer(bits)?, rows).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
    Ok(())
}
