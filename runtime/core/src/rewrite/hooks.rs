//! The hooks through which the driver finds an operator's rewrites.

use alloc::vec::Vec;

use super::{Folded, Pattern, fold_by_row, patterns_of_row};
use crate::graph::{Graph, OpId};
use crate::ops::OperationName;

impl OperationName {
    /// What the result of `op` is known to be.
    pub fn fold(&self, graph: &Graph<'_>, op: OpId) -> Option<Folded> {
        fold_by_row(self.row()?, graph, op)
    }

    /// The patterns that simplify it.
    pub fn canonicalization_patterns(&self) -> Vec<Pattern> {
        self.row().into_iter().flat_map(patterns_of_row).collect()
    }
}
