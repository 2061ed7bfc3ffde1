//! An operator's form: all that the checker can see of it, except the data in its tensors and
//! in attributes such as the bounds of a clamp.

use opfit_schema::tosa::{self, AttributeKind, Op, Trait};

use crate::graph::{
    Attribute, Blob, Encoding, Graph, NamedAttribute, OpData, OpId, Type, TypeId, ValueId,
};

/// A form, as words. Each part says how long it is, so different forms have different words.
#[derive(Default)]
pub(super) struct Form {
    words: [u64; 32],
    len: usize,
}

/// Where an operand comes from.
enum Source {
    Runtime,
    ConstantTensor,
    ConstantShape,
}

impl Form {
    pub(super) fn words(&self) -> &[u64] {
        &self.words[..self.len]
    }

    /// Becomes the form of `op`. `None` if its check reads more than a form holds.
    #[inline]
    pub(super) fn describe(
        &mut self,
        graph: &Graph<'_>,
        op: OpId,
        row: &Op,
        nesting: usize,
    ) -> Option<()> {
        let (data, is_constant): (&OpData, bool) =
            (&graph.ops[op.index()], row.traits.has(Trait::Constant));
        let has_variable: bool =
            row.traits.has(Trait::UsesVariable) || row.traits.has(Trait::DeclaresVariable);
        if has_variable
            || row.computes.is_some() && !is_constant
            || !data.regions.range().is_empty()
        {
            return None;
        }
        let (operands, results) = (graph.operands(op), &graph.values[data.results.range()]);
        self.len = 0;
        // A count that overflows its byte also overflows the words.
        self.push(data.name.index(), nesting << 16 | operands.len() << 8 | results.len())?;
        results.iter().try_for_each(|result| self.push(0, result.ty.index()))?;
        operands.iter().try_for_each(|&operand| self.operand(graph, operand))?;
        if is_constant {
            return self.constant(graph, op, row.computes.is_some());
        }
        if row.attributes.iter().any(|own| matches!(own.kind, AttributeKind::Scalar(_))) {
            return graph
                .attributes(op)
                .iter()
                .try_for_each(|entry| self.beside_scalars(graph, row, entry));
        }
        // Readers share equal lists of attributes.
        self.push(data.attributes.range().start, data.attributes.range().len())
    }

    #[inline]
    fn push(&mut self, high: usize, low: usize) -> Option<()> {
        self.push_word((high as u64) << 32 | low as u64)
    }

    #[inline]
    fn push_word(&mut self, word: u64) -> Option<()> {
        *self.words.get_mut(self.len)? = word;
        self.len += 1;
        Some(())
    }

    #[inline]
    fn operand(&mut self, graph: &Graph<'_>, value: ValueId) -> Option<()> {
        let ty: TypeId = graph.type_of(value);
        match graph.producer(value).and_then(|op| Some((op, graph.name(op).row()?))) {
            Some((op, row)) if row.traits.has(Trait::Constant) => {
                if matches!(graph.ty(ty), Type::Tensor { .. }) {
                    return self.push(Source::ConstantTensor as usize, ty.index());
                }
                self.push(Source::ConstantShape as usize, ty.index())?;
                self.push(0, graph.ops[op.index()].name.index())?;
                self.constant(graph, op, true)
            }
            Some((_, row)) if row.computes.is_some() => None,
            _ => self.push(Source::Runtime as usize, ty.index()),
        }
    }

    /// An attribute that holds one element is data, so only its type is part of the form.
    fn beside_scalars(
        &mut self,
        graph: &Graph<'_>,
        row: &Op,
        entry: &NamedAttribute,
    ) -> Option<()> {
        let is_scalar = |own: &tosa::Attribute| {
            matches!(own.kind, AttributeKind::Scalar(_)) && own.name == graph.key(entry.key)
        };
        let key: usize = 4 * entry.key.index();
        match graph.attribute(entry.value) {
            Attribute::Integer(_, ty) | Attribute::Float(_, ty)
                if row.attributes.iter().any(is_scalar) =>
            {
                self.push(key + 1, ty.index())
            }
            Attribute::Enum(table, case) => {
                self.push(key + 2, table.into())?;
                self.push_word(case.value.into())
            }
            _ => self.push(key, entry.value.index()),
        }
    }

    /// A constant's one attribute: its type, encoding and length, and for a shape its entries too.
    #[inline]
    fn constant(&mut self, graph: &Graph<'_>, op: OpId, is_shape: bool) -> Option<()> {
        let [only] = graph.attributes(op) else { return None };
        let (ty, data): (TypeId, Option<(Encoding, Blob)>) = match graph.attribute(only.value) {
            Attribute::Elements(ty, encoding, data) => (ty, Some((encoding, data))),
            Attribute::Resource(ty, index) => {
                self.push_word(u64::MAX)?;
                (ty, graph.resources()[index as usize].data)
            }
            _ => return None,
        };
        self.push(only.key.index(), ty.index())?;
        let Some((encoding, data)) = data else { return self.push_word(0) };
        let bytes: &[u8] = graph.bytes(data);
        self.push_word((bytes.len() as u64) << 8 | (encoding as u64 + 1))?;
        match bytes.as_chunks() {
            _ if !is_shape => Some(()),
            (entries, []) => {
                entries.iter().try_for_each(|&entry| self.push_word(u64::from_le_bytes(entry)))
            }
            _ => None,
        }
    }
}
