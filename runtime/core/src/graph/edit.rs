//! Changing a graph that has been built.

use alloc::vec::Vec;

use super::{BlockId, Graph, RegionId, TypeId, ValueId};

impl ValueId {
    /// The result that comes `count` after this one.
    #[doc(hidden)]
    pub fn after(self, count: u32) -> Self {
        Self::at(self.index() + count as usize)
    }
}

impl Graph<'_> {
    /// Gives a value the type that its definition did not state.
    #[doc(hidden)]
    pub fn set_type(&mut self, value: ValueId, ty: TypeId) {
        self.values[value.index()].ty = ty;
    }

    /// A region's entry block, which is added if the region is empty.
    pub fn ensure_entry(&mut self, region: RegionId) -> BlockId {
        if self.blocks(region).is_empty() {
            let entry: BlockId = self.add_block();
            self.regions[region.index()] = Vec::from([entry]);
        }
        self.blocks(region)[0]
    }

    /// Makes every operator use `replacement(value)` for each `value` that it uses, in one pass.
    pub fn replace_uses(&mut self, mut replacement: impl FnMut(ValueId) -> ValueId) {
        self.operands.iter_mut().for_each(|operand| *operand = replacement(*operand));
    }
}
