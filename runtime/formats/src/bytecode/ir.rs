//! The IR section: operators, regions and blocks, and the numbers by which they name values.

use hashbrown::HashMap;
use opfit::graph::{
    AttrId, BlockId, List, NameId, NamedAttribute, NewOp, OpId, RegionId, Type, TypeId, ValueId,
};
use opfit::ops::Trait;
use opfit_schema::limits::{MAX_REGION_DEPTH, MAX_RESULTS};
use opfit_schema::tosa::Op;

use super::codes::{has, section, since};
use super::cursor::Cursor;
use super::decode::Decoder;
use super::properties::{Properties, Stored, with_foreign_resources};
use crate::trail::Trail;
use crate::{ReadError, Reader};

/// So many operators are far less than a stretch of the trail, unless they are huge.
const OPS_PER_VISIT: u64 = 256;

/// The start of an operator.
struct Head {
    mask: u8,
    location: Option<AttrId>,
    stored: Stored,
    early: Early,
}

/// The region that is being read.
struct Region {
    blocks: Vec<BlockId>,
    /// Where its values start in [`Ir::values`], and the next to be defined.
    first_value: usize,
    next_value: usize,
    /// Whether we know that its values must be defined before they are used.
    ordered: bool,
}

struct Ir<'d, 'a> {
    decoder: Decoder<'d, 'a>,
    properties: Properties<'a>,
    regions: Vec<Region>,
    /// The values of all open regions, and where those of the innermost isolated one start.
    values: Vec<Option<ValueId>>,
    scope: usize,
    /// Stacks that the operators of all open regions share.
    operands: Vec<ValueId>,
    results: Vec<TypeId>,
    /// The stand-ins for values that are not defined yet, and what each stand-in turned out to be.
    awaited: HashMap<usize, ValueId>,
    stand_ins: HashMap<ValueId, ValueId>,
    early_users: Vec<OpId>,
    ops_read: u64,
    /// Apart from the decoder's, since the two sections are read in turns.
    trail: Trail<'d>,
}

/// How an operator uses a value that is not defined yet.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Early {
    Not,
    Legally,
    Wrongly,
}

pub(super) fn read<'d, 'a>(
    mut decoder: Decoder<'d, 'a>,
    properties: Option<Cursor<'a>>,
    reader: &Reader<'d>,
) -> Result<(), ReadError> {
    let mut from: Cursor<'a> = decoder.file.ir;
    let mut ir: Ir<'_, 'a> = Ir {
        properties: Properties::new(&mut decoder, properties, reader.registry)?,
        trail: Trail::new(reader.passed, decoder.file.bytes.len()),
        decoder,
        regions: Vec::new(),
        values: Vec::new(),
        scope: 0,
        operands: Vec::new(),
        results: Vec::new(),
        awaited: HashMap::new(),
        stand_ins: HashMap::new(),
        early_users: Vec::new(),
        ops_read: 0,
    };
    ir.read_block(&mut from, None)?;
    from.finish("the section of operators")?;
    for op in ir.early_users {
        for operand in ir.decoder.graph.operands_mut(op) {
            *operand = *ir.stand_ins.get(operand).unwrap_or(operand);
        }
    }
    Ok(())
}

/// The length of a list of operands, results or arguments.
#[inline(always)]
fn value_count(from: &mut Cursor<'_>) -> Result<usize, ReadError> {
    match from.count()? {
        count @ ..=MAX_RESULTS => Ok(count),
        _ => Err(from.too_large(format_args!("a list has more than {MAX_RESULTS} values"))),
    }
}

/// The order of a value's uses means nothing to a model, and text does not keep it.
fn skip_use_list_orders(from: &mut Cursor<'_>, values: usize) -> Result<(), ReadError> {
    for _ in 0..if values > 1 { from.count()? } else { 1 } {
        if values > 1 {
            from.index(values, "value")?;
        }
        for _ in 0..from.flagged()?.0 {
            from.number()?;
        }
    }
    Ok(())
}

impl<'a> Ir<'_, 'a> {
    fn read_block(
        &mut self,
        from: &mut Cursor<'a>,
        block: Option<BlockId>,
    ) -> Result<(), ReadError> {
        let (ops, has_arguments): (u64, bool) = from.flagged()?;
        if has_arguments {
            let block = block.ok_or_else(|| from.malformed("the outermost block has arguments"))?;
            self.read_arguments(from, block)?;
        }
        let mut ahead: Cursor<'a> = *from;
        for _ in 0..ops {
            self.read_op(&mut ahead, block)?;
        }
        *from = ahead;
        Ok(())
    }

    #[inline(never)]
    fn read_arguments(&mut self, from: &mut Cursor<'a>, block: BlockId) -> Result<(), ReadError> {
        let (count, file) = (value_count(from)?, self.decoder.file);
        for position in 0..count as u64 {
            let (ty, located): (u64, bool) = match file.version {
                since::OPTIONAL_ARGUMENT_LOCATIONS.. => from.flagged()?,
                _ => (from.number()?, true),
            };
            let ty: usize = file.attribute_count + from.within(ty, file.type_count, "type")?;
            let ty: TypeId = self.decoder.type_at(ty)?;
            let location = if located { self.decoder.next_location(from)? } else { None };
            let value: ValueId = self.decoder.graph.add_argument(block, ty, location, position);
            self.define(*from, value)?;
        }
        if file.version >= since::USE_LIST_ORDERS && from.byte()? != 0 {
            skip_use_list_orders(from, count)?;
        }
        Ok(())
    }

    /// What comes before an operator's regions. Its operands and results go on the stacks.
    // Inlined without optimization, it would swell each frame of nested regions.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_head(&mut self, from: &mut Cursor<'a>) -> Result<Head, ReadError> {
        let kind: usize = from.index(self.properties.kinds.len(), "operator name")?;
        let mask: u8 = from.byte()?;
        if mask & has::UNKNOWN != 0 {
            return Err(from.unsupported("an operator has a part that opfit does not know"));
        }
        let has = |part: u8| mask & part != 0;
        let location: Option<AttrId> = self.decoder.next_location(from)?;
        let mut stored: Stored = Stored { kind, dictionary: None, properties: None };
        if has(has::DICTIONARY) {
            stored.dictionary = Some(self.decoder.file.attribute_index(from)?);
        }
        if has(has::PROPERTIES) {
            stored.properties = Some(from.index(self.properties.len(), "entry of properties")?);
        }
        for _ in 0..if has(has::RESULTS) { value_count(from)? } else { 0 } {
            self.results.push(self.decoder.next_type(from)?);
        }
        let mut early: Early = Early::Not;
        for _ in 0..if has(has::OPERANDS) { value_count(from)? } else { 0 } {
            let slot: usize = self.scope + from.index(self.values.len() - self.scope, "value")?;
            let value: ValueId = self.values[slot].unwrap_or_else(|| {
                let (value, how): (ValueId, Early) = self.stand_in(slot);
                early = early.max(how);
                value
            });
            self.operands.push(value);
        }
        Ok(Head { mask, location, stored, early })
    }

    #[inline(always)]
    fn read_op(&mut self, from: &mut Cursor<'a>, block: Option<BlockId>) -> Result<(), ReadError> {
        let (first_result, first_operand) = (self.results.len(), self.operands.len());
        let Head { mask, location, stored, early } = self.read_head(from)?;
        let (name, position): (NameId, u64) =
            (self.properties.kinds[stored.kind].id, self.ops_read);
        let mut attributes: List<NamedAttribute> = NewOp::new(name).attributes;
        self.ops_read += 1;
        if self.ops_read.is_multiple_of(OPS_PER_VISIT) {
            self.trail.visit(from.offset());
        }
        let mut legacy: bool = false;
        if mask & (has::DICTIONARY | has::PROPERTIES) != 0 {
            legacy = self.properties.is_legacy(stored, self.operands.len() - first_operand)?;
            if !legacy {
                attributes = self.properties.attributes(&mut self.decoder, stored)?;
            }
        }
        let head = || {
            let mut new: NewOp<'_> = NewOp::new(name);
            (new.location, new.position, new.attributes) = (location, position, attributes);
            new
        };
        let op: OpId = if mask & has::TAIL == 0 && block.is_some() {
            let mut new: NewOp<'_> = head();
            (new.operands, new.results) =
                (&self.operands[first_operand..], &self.results[first_result..]);
            self.decoder.graph.add_op(block, new)
        } else {
            // A copy lets the caller's cursor stay in registers.
            let mut ahead: Cursor<'a> = *from;
            let firsts: (usize, usize) = (first_operand, first_result);
            let op: OpId =
                self.read_tail(&mut ahead, block, head(), (stored.kind, mask), firsts)?;
            *from = ahead;
            op
        };
        self.operands.truncate(first_operand);
        self.results.truncate(first_result);
        if legacy || early != Early::Not {
            self.note_faults(op, legacy, early);
        }
        for value in self.decoder.graph.results(op) {
            self.define(*from, value)?;
        }
        Ok(())
    }

    /// Adds an operator with the parts that few have: successors, use-list orders and regions.
    #[inline(never)]
    fn read_tail(
        &mut self,
        from: &mut Cursor<'a>,
        block: Option<BlockId>,
        head: NewOp<'_>,
        (kind, mask): (usize, u8),
        (first_operand, first_result): (usize, usize),
    ) -> Result<OpId, ReadError> {
        let (mut successors, mut regions): (Vec<BlockId>, Vec<RegionId>) = Default::default();
        let mut new: NewOp<'_> = head;
        if block.is_none() && self.decoder.has_foreign_resources {
            new.attributes = with_foreign_resources(self.decoder.graph, new.attributes);
        }
        if mask & has::SUCCESSORS != 0 {
            let blocks: &[BlockId] = self.regions.last().map_or(&[], |region| &region.blocks);
            successors = from.list(|from| Ok(blocks[from.index(blocks.len(), "block")?]))?;
        }
        if mask & has::USE_LIST_ORDERS != 0 {
            skip_use_list_orders(from, self.results.len() - first_result)?;
        }
        if mask & has::REGIONS != 0 {
            regions = self.read_regions(from, self.properties.kinds[kind].row)?;
        }
        (new.successors, new.regions) = (&successors, &regions);
        (new.operands, new.results) =
            (&self.operands[first_operand..], &self.results[first_result..]);
        Ok(self.decoder.graph.add_op(block, new))
    }

    #[cold]
    fn note_faults(&mut self, op: OpId, legacy: bool, early: Early) {
        self.early_users.push(op);
        if legacy {
            let message: &str = "this operator has the form of TOSA 0.x; export the model again \
                                 with a converter for TOSA 1.0";
            self.decoder.graph.add_defect(Some(op), "legacy-tosa", message.into());
        } else if early == Early::Wrongly {
            let message: &str = "it uses a value before its definition";
            self.decoder.graph.add_defect(Some(op), "malformed-operator", message.into());
        }
    }

    #[cold]
    fn stand_in(&mut self, slot: usize) -> (ValueId, Early) {
        let owner: usize = self.regions.partition_point(|region| region.first_value <= slot) - 1;
        let how: Early = if self.regions[owner].ordered { Early::Wrongly } else { Early::Legally };
        let graph = &mut self.decoder.graph;
        let ty: TypeId = graph.intern_type(Type::Index);
        (*self.awaited.entry(slot).or_insert_with(|| graph.add_value(ty)), how)
    }

    /// Gives `value` the next number of the innermost region.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn define(&mut self, from: Cursor<'a>, value: ValueId) -> Result<(), ReadError> {
        // Nothing can name the results of an outermost operator.
        let Some(region) = self.regions.last_mut() else { return Ok(()) };
        let Some(slot) = self.values.get_mut(region.next_value) else {
            return Err(from.malformed("a region defines more values than it says"));
        };
        *slot = Some(value);
        let slot: usize = region.next_value;
        region.next_value += 1;
        if !self.awaited.is_empty() {
            self.end_wait(slot, value);
        }
        Ok(())
    }

    #[cold]
    fn end_wait(&mut self, slot: usize, value: ValueId) {
        self.stand_ins.extend(self.awaited.remove(&slot).map(|old| (old, value)));
    }

    fn read_regions(
        &mut self,
        from: &mut Cursor<'a>,
        row: Option<&Op>,
    ) -> Result<Vec<RegionId>, ReadError> {
        let (count, isolated): (u64, bool) = from.flagged()?;
        if self.regions.len() >= MAX_REGION_DEPTH {
            return Err(
                from.too_large(format_args!("regions nest more than {MAX_REGION_DEPTH} deep"))
            );
        }
        let mut nested: Option<Cursor<'a>> = None;
        if isolated && count > 0 && self.decoder.file.version >= since::NESTED_SECTIONS {
            let (section::IR, contents) = from.section()? else {
                return Err(from.malformed("an operator's regions are in no section of operators"));
            };
            nested = Some(contents);
        }
        let outer_scope: usize = self.scope;
        if isolated {
            self.scope = self.values.len();
        }
        let ordered: bool = row.is_some_and(|row| !row.traits.has(Trait::Module));
        let mut regions: Vec<RegionId> = Vec::new();
        for _ in 0..count {
            let blocks: Vec<BlockId> =
                self.read_region(nested.as_mut().unwrap_or(from), ordered)?;
            regions.push(self.decoder.graph.add_region(blocks));
        }
        self.scope = outer_scope;
        nested.unwrap_or_default().finish("an operator's section")?;
        Ok(regions)
    }

    fn read_region(
        &mut self,
        from: &mut Cursor<'a>,
        ordered: bool,
    ) -> Result<Vec<BlockId>, ReadError> {
        let count: usize = from.count()?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let (first_value, values): (usize, usize) = (self.values.len(), from.count()?);
        self.decoder.spend(count.saturating_add(values).saturating_mul(16))?;
        self.values.resize(first_value + values, None);
        let blocks: Vec<BlockId> = (0..count).map(|_| self.decoder.graph.add_block()).collect();
        self.regions.push(Region {
            blocks: blocks.clone(),
            first_value,
            next_value: first_value,
            ordered: ordered && count == 1,
        });
        for &block in &blocks {
            self.read_block(from, Some(block))?;
        }
        if self.regions.pop().is_some_and(|region| region.next_value != self.values.len()) {
            return Err(from.malformed("a region defines fewer values than it says"));
        }
        self.values.truncate(first_value);
        Ok(blocks)
    }
}
