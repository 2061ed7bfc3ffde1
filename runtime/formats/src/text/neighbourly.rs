//! A hash that keeps keys together if they differ only in their last bits.
//!
//! The names of values count up, and are used soon after they are defined. Spread evenly over the
//! table of a long function, each would miss the cache.

use std::hash::{BuildHasher, Hasher};

use hashbrown::DefaultHashBuilder;

/// Enough for a decimal digit in ASCII, and no more than a table probes at once.
const LAST_BITS: u32 = 4;

/// For keys that are one `u64`.
#[derive(Clone, Default)]
pub(super) struct Neighbourly {
    spread: DefaultHashBuilder,
    key: u64,
}

impl BuildHasher for Neighbourly {
    type Hasher = Self;

    #[inline]
    fn build_hasher(&self) -> Self {
        self.clone()
    }
}

impl Hasher for Neighbourly {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.key = bytes.iter().fold(self.key, |key, &byte| key.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.key = key;
    }

    /// The table takes the position from the low bits, and a tag from the high ones.
    #[inline]
    fn finish(&self) -> u64 {
        let last: u64 = self.key % (1 << LAST_BITS);
        self.spread
            .hash_one(self.key >> LAST_BITS)
            .wrapping_add(last | last.rotate_right(LAST_BITS))
    }
}
