//! The short way through an operator that repeats one which has passed.

use opfit_schema::tosa::{Op, set_bits};

use super::constants::Stamp;
use super::form::{self, Mark, Plan, Words};
use super::graph_op::GraphOp;
use super::inspect::Bench;
use super::ledger::Ledger;
use super::memo::Known;
use super::walk::{Around, Passed, Walk};
use crate::graph::{Graph, OpData, OpId, Rest, Type, TypeId};

impl<'g> Walk<'_, 'g> {
    /// Checks an operator that has a form; `None`, with nothing done, for any other.
    // Inlined without optimization, it would swell each frame of nested regions.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check_usual(
        &mut self,
        op: OpId,
        room: &mut Words,
        around: Around,
        ledger: &mut Ledger,
    ) -> Option<()> {
        let (graph, scope, nesting): (&Graph<'_>, u32, usize) =
            (self.graph, around.scope, self.known.nesting);
        let data: &OpData = &graph.ops[op.index()];
        let Rest::Usual { result, .. } = data.rest else { return None };
        let (plan, ty): (Plan, TypeId) = (self.plans[data.name.index()]?, graph.type_of(result));
        if !self.defects.is_empty() && self.defects.contains_key(&op) {
            return None;
        }
        let stamp: Option<Stamp> = match plan.is_constant_tensor() {
            true => Stamp::of(graph, (data, ty), scope, nesting),
            false => None,
        };
        let mark: Option<Mark> = if stamp.is_some_and(|stamp| self.constants.has_passed(stamp)) {
            self.scratch.refuel(0);
            Mark::constant_tensor(ty)
        } else {
            let form: &[u32] =
                form::describe(room, graph, (data, ty, plan), (&self.passed, scope), nesting)?;
            let known: Option<Known> = match self.memo.find(form) {
                Some(known) => {
                    if self.memo.has_data_rules(known) {
                        self.check_data(op, plan.row, known, ledger);
                    } else {
                        self.scratch.refuel(data.operands.range().len());
                    }
                    Some(known)
                }
                None => self.check_new_form(op, (plan.row, form), around, ledger),
            };
            if let Some(stamp) = stamp
                && known.is_some_and(|known| !self.memo.has_data_rules(known))
                && matches!(graph.ty(ty), Type::Tensor { .. })
            {
                self.constants.note(stamp);
            }
            Mark::of_result(graph, ty, Some(plan.row), known.map(|known| self.memo.serial(known)))
        };
        self.operators += 1;
        self.passed[result.index()] = Passed { scope, mark };
        Some(())
    }

    /// Checks an operator in full, and remembers its form if it passes.
    #[inline(never)]
    fn check_new_form(
        &mut self,
        op: OpId,
        (row, form): (&'static Op, &[u32]),
        around: Around,
        ledger: &mut Ledger,
    ) -> Option<Known> {
        let before: (usize, usize) = (ledger.unmet, ledger.undecided);
        let data_rules: u64 = self.inspect(op, row, around, ledger)?;
        let passed: bool = (ledger.unmet, ledger.undecided) == before;
        passed.then(|| self.memo.insert(form, row, self.scratch, data_rules))
    }

    #[inline(never)]
    fn check_data(&mut self, op: OpId, row: &'static Op, known: Known, ledger: &mut Ledger) {
        let data_rules: u64 = self.memo.restore(known, row, self.scratch);
        let view: GraphOp<'_, 'g> = GraphOp::new(self.graph, &self.known, op);
        let bench =
            Bench { target: self.options, scratch: self.scratch, ledger, may_be_legacy: false };
        if let Some(mut inspection) = bench.begin(&view, row, Some(op)) {
            set_bits(data_rules).for_each(|index| inspection.check_rule(&row.rules[index]));
        }
    }
}
