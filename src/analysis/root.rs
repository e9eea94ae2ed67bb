//! The analysis of one function: a first pass that summarises it and, only if that finds a fault,
//! a second that confirms the fault along a path which does not contradict itself.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boundary::{Entry, Manner, Outcome, Registers};
use super::describe::{TypeNote, merge_notes};
use super::fault::{Fault, Problem, StepKind};
use super::program::Program;
use super::run::{self, Buffers};
use super::state::State;
use super::summary::{Demands, Effects, Messages, Summary};
use super::usage::Usage;
use super::value::{Provenance, Value};
use crate::diagnostic::{Finding, Rule};
use crate::ir::{BodyId, BodyKind, Origin};
use crate::symbol::Symbol;
use crate::types::{Kinds, Record, Relations, Site, Sources, Type};

/// How many calls deep the analyser follows a function's arguments.
pub const MAX_CALL_DEPTH: usize = 12;
/// The steps that one function may take: this many, and [`WORK_PER_INSTRUCTION`] for each of its
/// own.
const BASE_WORK: usize = 4_000_000;
const WORK_PER_INSTRUCTION: usize = 64;

/// What is known of the rest of the module.
#[derive(Clone, Copy)]
pub(super) struct Context<'p> {
    pub program: &'p Program<'p>,
    pub text: &'p crate::source::Sources,
    /// By body, for those that are finished and could be analysed.
    pub summaries: &'p [Option<Summary>],
    /// Those of the recursive functions that are being solved together.
    pub tentative: &'p FxHashMap<BodyId, Summary>,
    /// Everything that is ever sent, once that is known.
    pub mailbox: Option<&'p Messages>,
    pub describes: bool,
}

/// The storage that one thread uses again from function to function.
pub(super) struct Scratch {
    /// One for each level of calls being followed.
    buffers: Vec<Buffers>,
    usage: Usage,
    no_state: State,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { buffers: Vec::new(), usage: Usage::default(), no_state: State::new(0, None) }
    }
}

/// What analysing one function gives, besides its summary.
#[derive(Debug, Default)]
pub(super) struct Harvest {
    /// Each with the function from which it was found.
    pub faults: Vec<(BodyId, Fault)>,
    /// The faults to which no consistent path was found.
    pub unconfirmed: Vec<Fault>,
    pub findings: Vec<Finding>,
    /// The `throw`s whose exception leaves the function.
    pub escapes: Vec<(Site, Symbol)>,
    /// The blocks that were analysed as a part of it.
    pub blocks: Vec<BodyId>,
    pub notes: Vec<TypeNote>,
}

impl Harvest {
    pub fn is_empty(&self) -> bool {
        let Self { faults, unconfirmed, findings, escapes, blocks, notes } = self;
        faults.len()
            + unconfirmed.len()
            + findings.len()
            + escapes.len()
            + blocks.len()
            + notes.len()
            == 0
    }
}

/// The state that a function's run shares with the runs of the calls that it follows.
pub(super) struct Root<'p> {
    pub program: &'p Program<'p>,
    pub mailbox: Option<&'p Messages>,
    pub is_confirming: bool,
    /// Whether unknown values get names, by which to relate the branches that test them.
    pub gives_names: bool,
    pub work: usize,
    pub work_limit: usize,
    /// How often a limit has cost precision.
    pub shortfalls: u32,
    pub demands: Demands,
    pub sends: Messages,
    pub usage: &'p mut Usage,
    pub notes: Option<Vec<TypeNote>>,
    /// A stand-in for a state that has been passed on.
    pub no_state: &'p State,
    context: Context<'p>,
    buffers: &'p mut Vec<Buffers>,
    function: BodyId,
    /// The calls being followed.
    active: Vec<BodyId>,
    /// How much work following calls may still take, and the reading of `work` that uses it up.
    fuel: usize,
    out_of_fuel_at: usize,
    /// The fuel that confirming keeps for the calls that have most to tell.
    reserve: usize,
    /// The outcomes of calls without faults. A fault names where its values were made, which
    /// differs by call.
    known: FxHashMap<Entry, Rc<Outcome>>,
    escapes: Vec<(Site, Symbol)>,
}

impl<'p> Root<'p> {
    fn new(
        context: Context<'p>,
        scratch: &'p mut Scratch,
        function: BodyId,
        is_confirming: bool,
    ) -> Self {
        let program = context.program;
        let size = program.module[function].code.len();
        let Scratch { buffers, usage, no_state } = scratch;
        usage.start(program.site(function, 0), if is_confirming { 0 } else { size });
        let whole_program =
            if program.world.main == Some(function) { program.instruction_count() } else { 0 };
        let fuel = program.allowance()
            + whole_program
            + if is_confirming { 10_000 + 32 * size + 3 * whole_program } else { 4 * size };
        Self {
            program,
            mailbox: context.mailbox,
            is_confirming,
            gives_names: is_confirming,
            work: 0,
            work_limit: 0,
            shortfalls: 0,
            demands: Demands::default(),
            sends: Messages::default(),
            usage,
            notes: (context.describes && !is_confirming).then(Vec::new),
            no_state,
            context,
            buffers,
            function,
            active: Vec::new(),
            fuel,
            out_of_fuel_at: 0,
            reserve: fuel / 2,
            known: FxHashMap::default(),
            escapes: Vec::new(),
        }
    }

    /// Whether this is the first pass, in the function itself and not in a call that it makes.
    #[inline]
    pub fn is_summarising(&self) -> bool {
        !self.is_confirming && self.active.is_empty()
    }

    /// Whether this is the function itself, in either pass.
    pub fn is_outermost(&self) -> bool {
        self.active.is_empty()
    }

    pub fn summary_of(&self, function: Symbol) -> Option<(BodyId, &'p Summary)> {
        let body = self.program.module.definition(function)?;
        let Context { summaries, tentative, .. } = self.context;
        Some((body, tentative.get(&body).or(summaries[body.index()].as_ref())?))
    }

    pub fn note_escape(&mut self, site: Site, tag: Symbol) {
        if self.is_summarising() {
            self.escapes.push((site, tag));
        }
    }

    /// Whether the limits allow following a call of `callee`.
    pub fn can_follow(&mut self, callee: BodyId) -> bool {
        let fuel = if self.active.is_empty() {
            self.fuel
        } else {
            self.out_of_fuel_at.saturating_sub(self.work)
        };
        let has_fuel = self.program.module[callee].code.len() <= fuel;
        self.shortfalls += u32::from(!has_fuel);
        has_fuel && self.active.len() < MAX_CALL_DEPTH && !self.would_recurse(callee)
    }

    pub fn would_recurse(&self, callee: BodyId) -> bool {
        // To confirm a fault in a recursive function, it is followed into itself.
        match self.is_confirming {
            true => self.active.iter().filter(|&&active| active == callee).count() > 1,
            false => self.active.contains(&callee) || self.context.tentative.contains_key(&callee),
        }
    }

    /// Whether confirming has to cut corners to have fuel left for the calls that matter.
    pub fn must_economise(&mut self) -> bool {
        let is_short = self.is_confirming && self.fuel < self.reserve;
        self.shortfalls += u32::from(is_short);
        is_short
    }

    pub fn has_work_to_spare(&self) -> bool {
        self.work < self.work_limit / 64
    }

    /// Analyses a callee from one entry state.
    pub fn specialise(&mut self, entry: Entry) -> Option<Rc<Outcome>> {
        if let Some(outcome) = self.known.get(&entry) {
            return Some(Rc::clone(outcome));
        }
        let is_outermost = self.active.is_empty();
        let started_at = self.work;
        if is_outermost {
            // Confirming follows every call, so one deep recursion must not starve the rest.
            self.out_of_fuel_at =
                self.work + if self.is_confirming { self.fuel / 4 } else { self.fuel };
        }
        let notes = self.notes.take();
        let mut buffers = self.buffers.pop().unwrap_or_default();
        buffers.flow.build(self.program, entry.function, self.is_confirming);
        self.work += buffers.flow.size();
        self.active.push(entry.function);
        let outcome = run::solve(self, &entry, &mut buffers).map(Rc::new);
        self.active.pop();
        self.buffers.push(buffers);
        self.notes = notes;
        if is_outermost {
            self.fuel = self.fuel.saturating_sub(self.work - started_at);
        }
        outcome.inspect(|outcome| {
            if outcome.faults.is_empty() {
                self.known.insert(entry, Rc::clone(outcome));
            }
        })
    }

    /// Solves the function from its most general entry, and shows `inspect` the solved graph.
    fn solve(&mut self, inspect: impl FnOnce(&mut Self, &Buffers)) -> Option<Outcome> {
        let mut buffers = self.buffers.pop().unwrap_or_default();
        buffers.flow.build(self.program, self.function, self.is_confirming);
        self.work_limit = BASE_WORK + self.fuel + WORK_PER_INSTRUCTION * buffers.flow.size();
        let outcome = run::solve(self, &general_entry(self.program, self.function), &mut buffers);
        if outcome.is_some() {
            inspect(self, &buffers);
        }
        self.buffers.push(buffers);
        outcome
    }
}

fn general_entry(program: &Program<'_>, function: BodyId) -> Entry {
    let starts_program =
        program.world.main == Some(function) && program.users.successors(function.0).is_empty();
    let arity =
        program.arity(function).filter(|_| program.module[function].kind != BodyKind::Block);
    let count = usize::from(arity.unwrap_or(0));
    let argument = |index| match starts_program {
        // `main/1` gets the program's name too, so its vector is never empty.
        true if index + 1 == count => {
            Type::vector(Type::of(Kinds::STRING), None).with_truth((count == 1).then_some(true))
        }
        true => Type::of(Kinds::STRING),
        false => Type::UNKNOWN.with_sources(Sources { direct: Sources::bit(index), inner: 0 }),
    };
    let process = if starts_program {
        Type::record(Record::filled(Type::EMPTY))
    } else {
        Type::of(Kinds::STRUCT)
    };
    let manner = Manner {
        registers: if program.allocates(function) { Registers::None } else { Registers::Unknown },
        // A call through a value is not held to the arity in the name.
        more_arguments: arity.is_none() || program.is_value(function),
        starts_program,
        ..Manner::of_call(function)
    };
    Entry {
        function,
        shared: vec![Value::initial(process)],
        arguments: (0..count).map(argument).map(Value::initial).collect(),
        relations: Relations::default(),
        manner,
    }
}

fn too_intricate(program: &Program<'_>, function: BodyId) -> Finding {
    let message =
        format!("`{}` is too intricate to analyse in full", program.module.name_of(function));
    Finding::new(Rule::AnalysisIncomplete, program.module[function].name_span, message)
        .help("split it into smaller functions")
}

/// The first pass. Without a summary, callers take the function for one that they cannot see.
pub(super) fn summarise(
    context: Context<'_>,
    scratch: &mut Scratch,
    function: BodyId,
) -> (Option<Summary>, Harvest) {
    let (program, mut harvest) = (context.program, Harvest::default());
    let is_source = program.module[function].origin == Origin::Source;
    let mut root = Root::new(context, scratch, function, false);
    let mut is_cut = true;
    let outcome = root.solve(|root, Buffers { flow, solver }| {
        is_cut = flow.is_cut;
        if is_source {
            root.usage.report(program, context.text, flow, solver, &mut harvest.findings);
        }
        let reached = (0..).zip(&flow.nodes).filter(|&(id, node)| {
            node.instance > 0 && node.instructions.start == 0 && solver.reached(id)
        });
        harvest.blocks.extend(reached.map(|(id, _)| flow.instance_of(id).body));
    });
    // A block is cut short for the same reason as the function that enters it.
    if is_cut && is_source && program.module[function].kind != BodyKind::Block {
        harvest.findings.push(too_intricate(program, function));
    }
    let Some(Outcome { exit, throws, effects, faults, .. }) = outcome else {
        return (None, harvest);
    };
    if !is_source
        && faults.iter().any(|fault| {
            !fault.is_lint() && !fault.is_caught && !matches!(fault.problem, Problem::WorthALook)
        })
    {
        // We misread it, or it is faulty itself. Either way its callers are not to blame.
        return (None, Harvest::default());
    }

    let inferred_at = |value: &Value| match value.provenance {
        Provenance::Inferred(site) => Some(site),
        _ => None,
    };
    let result = exit.as_ref().map_or(Type::NEVER, |exit| exit.result.ty.unlinked());
    let is_polymorphic = result.depends_on_parameters()
        || throws.thrown.iter().any(|exception| exception.payload.depends_on_parameters())
        || (throws.unknown && !effects.has(Effects::UNKNOWN_SENDS))
        || root.sends.iter().any(|(_, message)| message.depends_on_parameters());
    let summary = Summary {
        needs: exit
            .iter()
            .flat_map(|exit| &exit.passed)
            .map(|passed| (passed.ty.unlinked(), inferred_at(passed)))
            .collect(),
        demands: root.demands,
        result,
        empty_return: exit.and_then(|exit| exit.empty_return),
        throws,
        sends: root.sends,
        effects,
        is_polymorphic,
    };
    if is_source {
        harvest.faults = faults.into_iter().map(|fault| (function, fault)).collect();
        (harvest.escapes, harvest.notes) = (root.escapes, root.notes.unwrap_or_default());
        merge_notes(&mut harvest.notes);
    }
    (Some(summary), harvest)
}

/// The second pass: replaces the first one's faults with those that a consistent path reaches.
pub(super) fn confirm(
    context: Context<'_>,
    scratch: &mut Scratch,
    function: BodyId,
    harvest: &mut Harvest,
) {
    let mut suspects: Vec<_> = harvest
        .faults
        .extract_if(.., |(_, fault)| !fault.is_lint())
        .map(|(_, fault)| fault)
        .collect();
    if suspects.is_empty() {
        return;
    }
    suspects.retain(|fault| !matches!(fault.problem, Problem::WorthALook));
    // Names cost time for each register that has one, which a very wide function cannot afford.
    let attempt = [true, false].into_iter().find_map(|gives_names| {
        let mut root = Root { gives_names, ..Root::new(context, scratch, function, true) };
        Some((root.solve(|_, _| {})?.faults, root.shortfalls == 0))
    });
    if attempt.is_none() && !suspects.is_empty() {
        harvest.findings.push(too_intricate(context.program, function));
    }
    let (mut confirmed, is_complete) = attempt.unwrap_or_else(|| {
        (suspects.iter().filter(|fault| fault.on_every_path).cloned().collect(), false)
    });

    let unavoidable: FxHashSet<_> = suspects
        .iter()
        .filter(|fault| fault.on_every_path)
        .map(|fault| (fault.site, fault.operand))
        .collect();
    for fault in &mut confirmed {
        fault.on_every_path = unavoidable.contains(&(fault.site, fault.operand));
        if fault.on_every_path {
            fault
                .steps
                .retain(|step| !matches!(step.kind, StepKind::Branch { is_forced: true, .. }));
        }
    }
    let sites: FxHashSet<_> =
        confirmed.iter().flat_map(|fault| fault.calls().chain([fault.site])).collect();
    // That a callee would fail on a path which these arguments rule out is not worth a word.
    let is_worth_a_word = |fault: &Fault| fault.steps.is_empty() || !is_complete;
    harvest.unconfirmed.extend(
        suspects.into_iter().filter(|fault| is_worth_a_word(fault) && !sites.contains(&fault.site)),
    );
    harvest.faults.extend(confirmed.into_iter().map(|fault| (function, fault)));
}
