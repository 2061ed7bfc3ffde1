//! A TOML table whose keys the author chooses.

use std::ops::Deref;

use toml::Spanned;

use super::{Read, Value};
use crate::Mistake;

/// Its entries are sorted by key. A `BTreeMap` would be compiled anew for each `T`.
pub(crate) struct Map<T>(Vec<(Spanned<String>, T)>);

impl<T> Map<T> {
    pub(crate) fn get(&self, key: &str) -> Option<&T> {
        let found = self.0.binary_search_by(|(name, _)| name.get_ref().as_str().cmp(key));
        Some(&self.0[found.ok()?].1)
    }
}

impl<T> Deref for Map<T> {
    type Target = [(Spanned<String>, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Read> Read for Map<T> {
    fn blank() -> Self {
        Self(Vec::new())
    }

    fn fill(&mut self, value: Value<'_>) -> Result<(), Mistake> {
        value.each_entry(&mut |key, value| self.0.push_mut((key, T::blank())).1.fill(value))
    }
}
