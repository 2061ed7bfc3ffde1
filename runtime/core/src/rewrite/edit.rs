//! Edits of one operator's attributes.

use alloc::vec::Vec;

use crate::graph::{Attribute, Graph, NamedAttribute, OpId};

impl Graph<'_> {
    /// Gives an operator an attribute, in place of any that has this name.
    pub fn set_attribute(&mut self, op: OpId, name: &str, attribute: Attribute) {
        let entry =
            NamedAttribute { key: self.intern_key(name), value: self.add_attribute(attribute) };
        // Operators share their lists, so this one gets its own.
        let mut entries: Vec<NamedAttribute> = self.attributes(op).to_vec();
        match entries.iter_mut().find(|old| old.key == entry.key) {
            Some(old) => *old = entry,
            None => entries.push(entry),
        }
        self.ops[op.index()].attributes = self.add_dictionary(&entries);
    }

    /// Takes from an operator the attribute that has this name.
    pub fn remove_attribute(&mut self, op: OpId, name: &str) {
        let mut entries: Vec<NamedAttribute> = self.attributes(op).to_vec();
        entries.retain(|entry| self.key(entry.key) != name);
        self.ops[op.index()].attributes = self.add_dictionary(&entries);
    }
}
