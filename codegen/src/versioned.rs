//! The `format` key that every table and vendor file starts with.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::{Mistake, Source};

/// The newest format.
const FORMAT: i64 = 1;

/// Loads a file whose `format` this release knows. That key is judged first, since a newer format
/// may have any other keys.
pub(crate) fn load<T: DeserializeOwned>(source: &Source) -> Result<T, Mistake> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<Spanned<i64>>,
    }
    let Some(format) = source.parse::<Header>()?.format else {
        let mistake: Mistake = source.mistake(0, "the file does not say which format it has");
        return Err(mistake.with_help(format!("start it with `format = {FORMAT}`")));
    };
    if *format.get_ref() != FORMAT {
        let message = format!(
            "the file has format {}, and this opfit reads format {FORMAT}",
            format.get_ref()
        );
        let help: &str =
            if *format.get_ref() > FORMAT { "upgrade opfit" } else { "the first format is 1" };
        return Err(source.mistake(format.span().start, message).with_help(help));
    }
    source.parse()
}
