//! Takes the checker through a graph, in the order of the model.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use hashbrown::HashMap;
use opfit_schema::eval::{Place, Scratch, Value};
use opfit_schema::limits::MAX_RANK;
use opfit_schema::tosa::{Op, Trait};

use super::ValueType;
use super::graph_op::{GraphOp, Known, Variable, value_type};
use super::inspect::{Bench, Inspection, not_tosa};
use super::ledger::{Ledger, Site};
use super::memo::Memo;
use super::message::Short;
use crate::graph::{Argument, Block, Defect, Graph, OpId, Type, ValueId};
use crate::target::TargetEnv;

/// An argument of a block.
pub(super) struct Input {
    pub(super) owner: OpId,
    pub(super) index: usize,
    pub(super) argument: Argument,
    scope: u32,
    /// Whether an operator takes it, and so answers for its type.
    pub(super) used: bool,
}

/// What lies around an operator.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub(super) parent: Option<OpId>,
    /// Whether it is part of what runs, rather than a declaration of a module.
    pub(super) runs: bool,
    /// Whether values must be defined before they are used.
    ordered: bool,
    /// Numbers the nearest region that is closed to outside values, from 1.
    scope: u32,
    /// The operator that owns that region.
    closed_by: Option<OpId>,
}

impl Around {
    const TOP: Self = Self { parent: None, runs: false, ordered: true, scope: 1, closed_by: None };
}

pub(super) struct Walk<'w, 'g> {
    pub(super) graph: &'g Graph<'g>,
    pub(super) known: Known<'g>,
    pub(super) arguments: HashMap<ValueId, Input>,
    /// For a diagnostic about an input that nothing uses, by its position: that input.
    pub(super) unused_inputs: HashMap<usize, ValueId>,
    /// The target that the caller gave. Without one, each module may name its own.
    pub(super) given: Option<&'w TargetEnv>,
    /// The first target that a module names.
    pub(super) named: Option<TargetEnv>,
    pub(super) options: &'w TargetEnv,
    pub(super) scratch: &'w mut Scratch,
    pub(super) operators: usize,
    pub(super) memo: Memo,
    /// The scope of each operator that has been passed; 0 for the others.
    scopes: Vec<u32>,
    last_scope: u32,
    /// The scope of a value that the walk has not met, if it is known.
    outside: Option<u32>,
    defects: HashMap<OpId, Vec<&'g Defect>>,
    capturing: hashbrown::HashSet<OpId>,
}

impl<'w, 'g> Walk<'w, 'g> {
    pub(super) fn new(
        graph: &'g Graph<'g>,
        given: Option<&'w TargetEnv>,
        options: &'w TargetEnv,
        scratch: &'w mut Scratch,
    ) -> Self {
        let types: Vec<ValueType<'g>> =
            graph.types.items.iter().map(|ty| value_type(graph, ty)).collect();
        Self {
            graph,
            known: Known { types, ..Known::default() },
            arguments: HashMap::new(),
            unused_inputs: HashMap::new(),
            given,
            named: None,
            options,
            scratch,
            operators: 0,
            memo: Memo::default(),
            scopes: alloc::vec![0; graph.ops.len()],
            last_scope: 1,
            outside: None,
            defects: HashMap::new(),
            capturing: hashbrown::HashSet::new(),
        }
    }

    pub(super) fn run(&mut self, ledger: &mut Ledger) {
        for defect in self.graph.defects() {
            match defect.op {
                Some(op) => self.defects.entry(op).or_default().push(defect),
                None => ledger.fault(Site::default(), defect.code, defect.message.clone()),
            }
        }
        self.declare_variables(self.graph.top(), ledger);
        self.graph.top().iter().for_each(|&op| self.visit(op, Around::TOP, ledger));
        if self.graph.types.items.iter().any(|ty| matches!(ty, Type::Quantized { .. })) {
            let message: &str = "quantized element types count as their storage types, but LLVM's validator refuses them";
            ledger.warn("quantized-type", message.into());
        }
        self.trace_origins(ledger);
    }

    pub(super) fn ty(&self, value: ValueId) -> ValueType<'g> {
        self.known.types[self.graph.type_of(value).index()]
    }

    pub(super) fn site(&self, op: OpId) -> Site<'g> {
        let name = self.graph.name(op);
        Site { op: Some(op), name: Some(name.name()), row: name.row().map(|row| row.name) }
    }

    fn visit(&mut self, op: OpId, around: Around, ledger: &mut Ledger) {
        let row: Option<&Op> = self.graph.name(op).row();
        let counts: bool = is_counted(self.graph, op);
        self.operators += usize::from(counts);
        let sound: bool = self.defects.is_empty() || self.report_defects(op, ledger);
        if sound {
            self.check_uses(
                op,
                around,
                !row.is_some_and(|row| row.traits.has(Trait::Terminator)),
                ledger,
            );
            match row {
                Some(row) if row.traits.has(Trait::Terminator) => {
                    self.check_terminator(op, row, around, ledger)
                }
                Some(row) if row.traits.has(Trait::Structure) => {}
                Some(row) if is_of_tosa(row) => self.check_tosa(op, row, around, ledger),
                _ if counts || around.runs || self.graph.results(op).len() > 0 => {
                    not_tosa(ledger, self.graph.name(op).name(), Some(op))
                }
                _ => {}
            }
            if row.is_none() {
                self.run_hooks(op, ledger);
            }
        }
        if !self.graph.regions(op).is_empty() {
            self.visit_inside(op, around, sound, ledger);
        }
        self.scopes[op.index()] = around.scope;
    }

    fn visit_inside(&mut self, op: OpId, around: Around, sound: bool, ledger: &mut Ledger) {
        if self.graph.name(op).has_trait(Trait::Module) {
            return self.visit_module(op, around, ledger);
        }
        self.visit_regions(op, around, ledger);
        if sound && self.graph.name(op).has_trait(Trait::Function) {
            self.check_function(op, ledger);
        }
    }

    /// Checks only the regions of `op`.
    pub(super) fn run_inside(&mut self, op: OpId, ledger: &mut Ledger) {
        // Whatever the walk does not pass lies outside.
        self.scopes.fill(Around::TOP.scope);
        self.outside = Some(Around::TOP.scope);
        if !self.graph.name(op).row().is_some_and(is_of_tosa) || self.check_graphs(op, ledger) {
            self.visit_inside(op, Around::TOP, true, ledger);
        }
    }

    /// An operator that a user has registered answers for itself, even where it is waived as foreign.
    fn run_hooks(&self, op: OpId, ledger: &mut Ledger) {
        let name = self.graph.name(op);
        if let Err(error) = name
            .verify_invariants(self.graph, op)
            .and_then(|()| name.verify_region_invariants(self.graph, op))
        {
            ledger.fault(
                self.site(op),
                error.code(),
                Short(error.message().as_bytes()).to_string(),
            );
        }
    }

    #[cold]
    fn report_defects(&mut self, op: OpId, ledger: &mut Ledger) -> bool {
        let Some(defects) = self.defects.get(&op) else { return true };
        defects
            .iter()
            .for_each(|defect| ledger.fault(self.site(op), defect.code, defect.message.clone()));
        false
    }

    pub(super) fn visit_regions(&mut self, op: OpId, around: Around, ledger: &mut Ledger) {
        let name = self.graph.name(op);
        let nests: usize = name.row().is_some_and(is_of_tosa).into();
        self.known.nesting += nests;
        for &region in self.graph.regions(op) {
            let blocks = self.graph.blocks(region);
            let mut inner = Around {
                parent: Some(op),
                runs: around.runs || !name.has_trait(Trait::Module),
                ordered: around.ordered && blocks.len() == 1,
                ..around
            };
            if name.has_trait(Trait::Isolated) {
                self.last_scope += 1;
                (inner.scope, inner.closed_by, inner.ordered) =
                    (self.last_scope, Some(op), blocks.len() == 1);
            }
            for block in blocks.iter().map(|&block| self.graph.block(block)) {
                self.enter(block, op, inner.scope);
                block.ops.iter().for_each(|&op| self.visit(op, inner, ledger));
            }
        }
        self.known.nesting -= nests;
    }

    fn enter(&mut self, block: &Block, owner: OpId, scope: u32) {
        let inputs = block.arguments.iter().enumerate();
        self.arguments.extend(inputs.map(|(index, &argument)| {
            (argument.value, Input { owner, index, argument, scope, used: false })
        }));
    }

    /// Each operand must be defined before the operator, and in its scope.
    #[inline]
    fn check_uses(
        &mut self,
        op: OpId,
        around: Around,
        answers_for_inputs: bool,
        ledger: &mut Ledger,
    ) {
        let mut worst: Option<u32> = None;
        for &operand in self.graph.operands(op) {
            let scope: u32 = match self.graph.producer(operand) {
                Some(producer) => self.scopes[producer.index()],
                None => self.arguments.get_mut(&operand).map_or(
                    self.outside.unwrap_or(around.scope),
                    |input| {
                        input.used |= answers_for_inputs;
                        input.scope
                    },
                ),
            };
            if scope != around.scope && (scope != 0 || around.ordered) {
                worst = Some(worst.map_or(scope, |worst| worst.min(scope)));
            }
        }
        match (worst, around.closed_by) {
            (None, _) => {}
            (Some(1..), Some(owner)) => {
                if self.capturing.insert(owner) {
                    let names = [owner, op].map(|op| Short(self.graph.name(op).name().as_bytes()));
                    let message: String = format!(
                        "{}: a {} inside it uses a value from outside its region",
                        names[0], names[1]
                    );
                    ledger.fault(self.site(owner), "captured-value", message);
                }
            }
            _ => self.malformed(op, "it uses a value before that value is defined", ledger),
        }
    }

    #[inline]
    fn check_tosa(&mut self, op: OpId, row: &'static Op, around: Around, ledger: &mut Ledger) {
        // A vendor's rules are not in the row, so the memo does not know what they read.
        if self.options.vendor().is_some()
            || self.memo.take(self.graph, op, row, self.known.nesting).is_none()
        {
            self.inspect(op, row, around, ledger);
            return;
        }
        let Some(known) = self.memo.find() else {
            let before: (usize, usize) = (ledger.unmet, ledger.undecided);
            let data_rules: u64 = self.inspect(op, row, around, ledger);
            if (ledger.unmet, ledger.undecided) == before {
                self.memo.insert(row, self.scratch, data_rules);
            }
            return;
        };
        if known.data_rules != 0 {
            self.memo.restore(known, row, self.scratch);
            let view: GraphOp<'_, 'g> = GraphOp::new(self.graph, &self.known, op);
            let bench =
                Bench { target: self.options, scratch: self.scratch, ledger, may_be_legacy: false };
            if let Some(mut inspection) = bench.begin(&view, row, Some(op)) {
                inspection.check_rules(row.rules, known.data_rules);
            }
        }
    }

    /// Checks an operator in full, and tells which rules read data.
    #[inline(never)]
    fn inspect(&mut self, op: OpId, row: &'static Op, around: Around, ledger: &mut Ledger) -> u64 {
        if !row.regions.is_empty() && !self.check_graphs(op, ledger) {
            return 0;
        }
        let mut view: GraphOp<'_, 'g> = GraphOp::new(self.graph, &self.known, op);
        let declared: Option<Variable<'g>> =
            row.traits.has(Trait::DeclaresVariable).then(|| view.declared_type(row)).flatten();
        view.variable = match row.traits.has(Trait::UsesVariable) {
            true => view.variable_name(row).and_then(|name| self.known.variables.get(name)),
            false => declared.as_ref(),
        };
        let bench = Bench {
            target: self.options,
            scratch: self.scratch,
            ledger,
            may_be_legacy: self.graph.written_for().is_none(),
        };
        let inspection: Option<Inspection<'_>> = bench.inspect(&view, row, Some(op));
        let data_rules: u64 = inspection.as_ref().map_or(0, |inspection| inspection.data_rules);
        if !row.traits.has(Trait::Constant)
            && let Some(entries) = inspection.and_then(computed_entries)
            && let Some(result) = self.graph.results(op).next()
        {
            self.known.shapes.insert(result, entries);
        }
        if around.runs && declared.is_some() {
            self.declare_variables(&[op], ledger);
        }
        data_rules
    }
}

/// Whether it is one of the model's TOSA operators: no terminator, and not added by a reader.
#[inline]
pub(super) fn is_counted(graph: &Graph<'_>, op: OpId) -> bool {
    let name = graph.name(op);
    let is_tosa: bool = name.row().map_or_else(
        || name.name().starts_with("tosa."),
        |row| is_of_tosa(row) && !row.traits.has(Trait::Terminator),
    );
    is_tosa && graph.position(op) != u64::MAX
}

pub(super) fn is_of_tosa(row: &Op) -> bool {
    !row.traits.has(Trait::Structure) && !row.traits.has(Trait::Foreign)
}

/// The shape that a sound shape operator computes, with [`Type::DYNAMIC`] for unknown entries.
pub(super) fn computed_entries(mut inspection: Inspection<'_>) -> Option<Vec<i64>> {
    let row: &Op = inspection.bound().row;
    let entry = row.computes.filter(|_| inspection.faulted == 0 && !row.results.is_empty())?;
    let Value::Int(len) = inspection.evaluator.count(Place::Operand(row.operands.len() as u8, 0))
    else {
        return None;
    };
    let compute = |index: i64| {
        inspection.evaluator.scratch.locals[0] = Value::Int(index);
        if let Value::Int(value) = inspection.evaluator.value(entry) {
            value
        } else {
            Type::DYNAMIC
        }
    };
    (len <= MAX_RANK as i64).then(|| (0..len).map(compute).collect())
}
