//! Reads MLIR text.

use crate::{Model, ReadError, ReadErrorKind, Reader};

pub(crate) fn read<'a>(_: &'a [u8], _: &Reader<'_>) -> Result<Model<'a>, ReadError> {
    Err(ReadError::new(ReadErrorKind::Unsupported, None, "this format has no reader"))
}
