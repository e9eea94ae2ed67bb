//! One analysis of one function from one entry state.

use std::cell::LazyCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::boundary::{Entry, Exit, Outcome, Registers};
use super::census::Layout;
use super::fault::{Fault, Problem, Step, StepKind};
use super::flow::{Flow, NodeId};
use super::plan::{KeySlot, Lessons, Plan};
use super::root::Root;
use super::solver::{CellId, Solver};
use super::state::{PROCESS, State};
use super::summary::Effects;
use super::transfer::static_key;
use super::value::{Class, Provenance, Value};
use super::witness::Witnesses;
use crate::ir::{BodyKind, Instruction, STATIC_REGISTERS};
use crate::types::{Callable, Detail, Fate, Key, Place, Site, Slot, Type};

/// How many ways out of a function its caller follows apart.
const MAX_WAYS_OUT: usize = 8;

/// The storage of a run, to use again.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    pub flow: Flow,
    pub solver: Solver,
}

/// The instruction being run.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'p> {
    pub instruction: Instruction<'p>,
    pub site: Site,
    /// Like the site, but different in each copy of a block.
    pub position: u32,
    pub node: NodeId,
    pub cell: CellId,
}

pub(super) struct Run<'r, 'p> {
    pub root: &'r mut Root<'p>,
    pub entry: &'r Entry,
    pub flow: &'r Flow,
    pub solver: &'r mut Solver,
    pub layout: Layout,
    pub state: State,
    pub at: Cursor<'p>,
    /// Whether the path goes on after this instruction.
    pub is_live: bool,
    pub outcome: Outcome,
    /// The closure being run, as it was at the call.
    pub closure: Option<Arc<Callable>>,
    /// Whether it defers a call that we cannot follow.
    pub defers_unknown: bool,
    /// Whether it opened a frame within another, which explains a missing one later.
    pub nests_frames: bool,
    /// Each fault, with the cell and the run of it that found it.
    found: Vec<(CellId, u32, Fault)>,
    pub lessons: Lessons,
    pub plan: &'r Plan,
    /// Each exit so far and its cell, if the caller follows them apart.
    pub exits: Vec<(CellId, Exit)>,
    /// The call being made, if it has several ways out, and which of them is being taken.
    pub fork: Option<(Rc<Outcome>, usize)>,
    /// The closures made here and not yet seen to be called, each as its last capture left it.
    pub uncalled: IndexMap<Site, (Cursor<'p>, Type), FxBuildHasher>,
}

/// Analyses a function whose flow `buffers` holds. Returns `None` if that takes too much work.
pub(super) fn solve(root: &mut Root<'_>, entry: &Entry, buffers: &mut Buffers) -> Option<Outcome> {
    let Buffers { flow, solver } = buffers;
    let mut plan = Plan::default();
    let mut attempt =
        |root: &mut Root<'_>, plan: &Plan| Run::new(root, entry, flow, solver, plan).finish();
    let (mut outcome, mut lessons) = attempt(root, &plan)?;
    plan.varying_elements = lessons.varying_elements();
    if !plan.varying_elements.is_empty() {
        (outcome, lessons) = attempt(root, &plan)?;
    }
    let Lessons { ambiguous, mut counters, may_overrun, .. } = lessons;
    if !ambiguous.is_empty() {
        plan.apart = ambiguous;
        (outcome, lessons) = attempt(root, &plan)?;
        counters.extend(&lessons.counters);
    }
    // Counting rounds multiplies the work, so it is tried last, and only counts if it all fitted.
    let is_suspect = may_overrun || !outcome.faults.is_empty();
    if is_suspect && !counters.is_empty() && root.has_work_to_spare() {
        plan.apart.extend(&counters);
        let shortfalls = root.shortfalls;
        if let Some((counted, _)) = attempt(root, &plan)
            && root.shortfalls == shortfalls
        {
            outcome = counted;
        }
    }
    Some(outcome)
}

impl<'r, 'p> Run<'r, 'p> {
    fn new(
        root: &'r mut Root<'p>,
        entry: &'r Entry,
        flow: &'r Flow,
        solver: &'r mut Solver,
        plan: &'r Plan,
    ) -> Self {
        let layout = Layout::new(
            &flow.census,
            entry.shared.len(),
            entry.arguments.len(),
            root.is_summarising(),
        );
        let program = root.program;
        let instruction = program.module[entry.function].code.at(0);
        let mut run = Self {
            state: State::new(layout.locals.end, Some(0)),
            at: Cursor {
                instruction,
                site: program.site(entry.function, 0),
                position: 0,
                node: 0,
                cell: 0,
            },
            is_live: true,
            outcome: Outcome::default(),
            closure: None,
            defers_unknown: false,
            nests_frames: false,
            found: Vec::new(),
            lessons: Lessons::default(),
            plan,
            exits: Vec::new(),
            fork: None,
            uncalled: IndexMap::default(),
            root,
            entry,
            flow,
            solver,
            layout,
        };
        run.state.relations = entry.relations.clone();
        run.take_arguments();
        run.take_registers();
        run.take_process_state();
        run
    }

    fn take_arguments(&mut self) {
        let Self { entry, layout, state, .. } = self;
        for (slot, value) in layout.shared.clone().zip(&entry.shared) {
            state.set(slot, Value { class: Class::NONE, has_peers: false, ..value.clone() });
        }
        for (index, slot) in (0..).zip(layout.parameters.clone()) {
            let argument = entry
                .arguments
                .get(index as usize)
                .cloned()
                .unwrap_or(Value::initial(Type::ANYTHING));
            let passed =
                Some(layout.passed.start + index).filter(|passed| layout.passed.contains(passed));
            let argument = Value {
                class: Class::of_parameter(index),
                has_peers: passed.is_some(),
                ..argument
            };
            passed.map(|passed| state.set(passed, argument.clone()));
            state.set(slot, argument);
        }
    }

    fn take_registers(&mut self) {
        let locals = self.layout.locals.clone();
        // Any closure that runs meanwhile may be this one, in the same registers.
        let shared = |ty: Type| Value {
            linked: ty.has_value(),
            captured: ty.has_value(),
            ..Value::initial(ty)
        };
        match self.entry.manner.registers {
            Registers::None => {}
            Registers::Unknown => {
                self.state.allocated = None;
                locals.for_each(|slot| drop(self.state.set(slot, shared(Type::ANYTHING))));
            }
            Registers::OfClosure(place) => {
                let closure = self.state.type_at(place);
                let Detail::Callable(callable) = closure.detail() else { return };
                self.state.allocated = callable.register_count;
                self.state.set_type(place, closure.outline());
                for (index, slot) in (0..).zip(locals.clone()) {
                    self.state.set(slot, shared(callable.registers.get(Key(index)).clone()));
                }
                self.state.relink(|link| match link.within(&place) {
                    Some([Key(index), rest @ ..]) => Fate::moved_into(
                        (*index < locals.len() as u32).then(|| Place::of(locals.start + index)),
                        rest,
                    ),
                    _ => Fate::Untouched,
                });
                self.closure = Some(Arc::clone(callable));
            }
        }
        self.state.work += self.layout.locals.len() as u32
            * u32::from(self.entry.manner.registers != Registers::None);
    }

    fn take_process_state(&mut self) {
        let (program, census) = (self.root.program, &self.flow.census);
        if self.is_block() {
            let Layout { frame, deferred, .. } = &self.layout;
            (*frame..deferred.start)
                .for_each(|slot| drop(self.state.set(slot, Value::initial(Type::ANYTHING))));
            return;
        }
        // A function without handlers of its own may be called from one, and draw what that caught.
        let may_be_called_by_handler =
            !self.entry.manner.starts_program && (program.world.is_open || program.calls_in_blocks);
        if census.handles_exceptions && self.flow.instances.len() == 1 && may_be_called_by_handler {
            self.state.set(self.layout.caught, Value::initial(Type::ANYTHING));
        }
        // Nothing else can fill a function's statics, unless a tail call passes them on.
        let never_filled = census.used_statics & !census.written_statics;
        if never_filled != 0
            && !self.flow.hides_blocks
            && !program.shares_statics(self.entry.function)
        {
            let process = &self.state.get(PROCESS).ty;
            let mut registers = process.as_record();
            for index in (0..STATIC_REGISTERS).filter(|index| never_filled >> index & 1 == 1) {
                registers.set(static_key(self.entry.function, index), Type::EMPTY);
            }
            self.state.set_type(Place::of(PROCESS), process.with_record(registers));
        }
    }

    /// Whether this is a block, analysed without a function that enters it.
    pub fn is_block(&self) -> bool {
        self.root.program.module[self.entry.function].kind == BodyKind::Block
    }

    /// Reaches the fixed point.
    fn finish(mut self) -> Option<(Outcome, Lessons)> {
        let (program, flow) = (self.root.program, self.flow);
        self.solver.start(
            flow,
            self.state.clone(),
            self.plan.apart.sorted(),
            self.root.is_confirming,
        );
        while let Some((cell, state)) = self.solver.next(flow) {
            let node = self.solver.cells[cell as usize].node;
            let instance = flow.instance_of(node);
            let (code, first_site) =
                (&program.module[instance.body].code, program.site(instance.body, 0).0);
            (self.state, self.is_live) = (state, true);
            for index in flow.node(node).instructions.clone() {
                let (site, position) = (Site(first_site + index), instance.first_position + index);
                self.at =
                    Cursor { instruction: code.at(index as usize), site, position, node, cell };
                self.step();
                self.root.work += 1 + std::mem::take(&mut self.state.work) as usize;
                if self.root.work > self.root.work_limit {
                    return None;
                } else if !self.is_live {
                    break;
                }
            }
            self.go_to(node + 1, None);
        }
        self.check_uncalled_closures();
        if flow.has_endless_loop {
            self.outcome.effects |= Effects::DIVERGES;
        }

        self.root.shortfalls += u32::from(self.solver.has_overflowed);
        if !self.found.is_empty() || self.exits.len() > 1 {
            self.conclude();
        }
        Some((self.outcome, self.lessons))
    }

    /// Gives the outcome the faults that stand and the ways out, each with what leads to it.
    fn conclude(&mut self) {
        let is_confirming = self.root.is_confirming;
        let witnesses = LazyCell::new(|| Witnesses::new(self.flow, self.solver));
        let mut seen = FxHashSet::default();
        for (cell, run, mut fault) in self.found.drain(..) {
            // The final state of a loop has forgotten its first round, which can fail all the same.
            let is_final = run == self.solver.cells[cell as usize].runs;
            let stands = is_final
                || (run == 1 && fault.is_inescapable() && witnesses.is_met_in_first_round(cell));
            if !stands {
                continue;
            } else if !is_final && !is_confirming {
                fault = Fault { problem: Problem::WorthALook, operand: None, ..fault };
            }
            let is_hint = matches!(fault.problem, Problem::WorthALook);
            let rule = fault.problem.rule();
            if seen.insert((fault.site, fault.operand, rule, fault.is_caught, is_hint)) {
                if is_confirming {
                    fault.steps.splice(..0, witnesses.steps_to(cell));
                }
                self.outcome.faults.push(fault);
            }
        }
        if (2..=MAX_WAYS_OUT).contains(&self.exits.len()) {
            let is_branch = |step: &Step| matches!(step.kind, StepKind::Branch { .. });
            let last_branch = |cell| witnesses.steps_to(cell).into_iter().rfind(is_branch);
            self.outcome.ways_out =
                self.exits.drain(..).map(|(cell, exit)| (exit, last_branch(cell))).collect();
        }
    }

    /// Ends the path here and carries its state to a node.
    pub fn go_to(&mut self, node: NodeId, step: Option<Step>) {
        if std::mem::take(&mut self.is_live) {
            let state = self.take_state();
            self.send_to(node, state, step);
        }
    }

    /// Gives the state away. A copy left behind would make the next write copy the slots.
    pub fn take_state(&mut self) -> State {
        std::mem::replace(&mut self.state, self.root.no_state.clone())
    }

    /// Carries a state to a node, from the current instruction.
    pub fn send_to(&mut self, node: NodeId, state: State, step: Option<Step>) {
        let usage = &mut self.root.usage;
        let work =
            self.solver.arrive(self.flow, node, state, Some((self.at.cell, step)), |a, b| {
                usage.meet(a, b)
            });
        self.root.work += work as usize;
    }

    pub fn record(&mut self, fault: Fault) {
        self.found.push((self.at.cell, self.solver.cells[self.at.cell as usize].runs, fault));
    }

    /// Whether this run of the current node has gone on past a fault.
    pub fn is_past_fault(&self) -> bool {
        let now = (self.at.cell, self.solver.cells[self.at.cell as usize].runs);
        self.found.last().is_some_and(|(cell, run, fault)| {
            (*cell, *run) == now
                && fault.is_inescapable()
                && !fault.is_caught
                && fault.steps.is_empty()
        })
    }

    /// Notes that the current instruction depends on what a slot holds.
    #[inline]
    pub fn depend_on(&mut self, slot: Slot) {
        // A pointer that has expired on every path may have had a different target on each.
        let differs = |ty: &Type| ty.is_ambiguous() || ty.holds_expired();
        if self.root.is_confirming && differs(&self.state.get(slot).ty) {
            self.key_by(slot, false);
        }
    }

    /// Keeps apart the paths on which a slot differs, up to here.
    pub fn key_by(&mut self, slot: Slot, by_value: bool) {
        self.lessons.ambiguous.note(self.key(slot, by_value));
    }

    pub fn key(&self, slot: Slot, by_value: bool) -> KeySlot {
        KeySlot { until: self.flow.node(self.at.node).component, slot, by_value }
    }

    /// A value that the current instruction makes.
    #[inline]
    pub fn made(&self, ty: Type) -> Value {
        Value::new(ty, Provenance::Made(self.at.site))
    }

    pub fn in_loop(&self) -> bool {
        self.entry.manner.in_loop || self.flow.node(self.at.node).in_cycle
    }
}
