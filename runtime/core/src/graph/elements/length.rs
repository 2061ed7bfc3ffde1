//! What the length of constant data says, without a look at the data.

use super::{Elements, Encoding};

impl Elements<'_> {
    /// A bound on how many elements decoding would give.
    pub(crate) fn stored_at_most(&self) -> u64 {
        self.count.min(8 * self.data.len() as u64).max(1)
    }

    /// The same data if it holds every element, as a resource must; else data of no right length.
    pub(crate) fn never_a_splat(self) -> Self {
        let is_splat: bool = self.count > 1
            && Self { count: 1, ..self }.has_right_length()
            && !matches!(self.encoding, Encoding::Packed | Encoding::HexPacked);
        if is_splat { Self { data: &[], ..self } } else { self }
    }

    /// Whether the data is as long as all its elements, or as one.
    pub(crate) fn has_right_length(&self) -> bool {
        let (bits, len): (u64, u64) = (self.scalar.bits().into(), self.data.len() as u64);
        let whole = |len: u64| {
            len == bits.div_ceil(8) || Some(len) == self.count.checked_mul(bits.div_ceil(8))
        };
        let packed = |len: u64| {
            len == 1 || Some(len) == self.count.checked_mul(bits).map(|bits| bits.div_ceil(8))
        };
        match self.encoding {
            Encoding::Bytes => whole(len),
            Encoding::HexBytes => whole(len / 2),
            Encoding::Packed => packed(len),
            Encoding::HexPacked => packed(len / 2),
            // The reader has counted them.
            Encoding::Literal => true,
        }
    }
}
