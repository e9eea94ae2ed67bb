//! What one instruction does to an abstract state.
//!
//! A state goes in. It comes out at the next node, and any other ways on come out as [`Edge`]s.
//! Nothing here can see the worklist, a budget, another function's analysis or the pass.
//!
//! An instruction that needs to know something which the state leaves open, such as a value's
//! variant or the outcome of a comparison, *forks*: it goes on with one answer, and asks for itself
//! to be run [again](Edge::Again) with each other one. So it must read all its operands before it
//! changes anything.
//!
//! An instruction with no code of its own here does what its row of the table says: see `ordinary`.

mod arithmetic;
mod calls;
mod closures;
mod conditions;
mod exceptions;
mod frames;
mod matching;
mod operands;
mod ordinary;
mod processes;
mod registers;
mod returns;
mod structs;
mod unknown;
mod vectors;

pub use self::calls::{Call, Entry, Purpose};
pub use self::matching::Matcher;
pub use self::processes::first_process;
use super::cfg::{Cfg, Graphs, Node, NodeId};
use super::domain::{Certainty, Doubt, Mail, Pool, State, Step, StepKind, Traces, Variables};
use super::events::{Coverage, Detail, Events, Notes};
use super::fault::{Fault, Problem};
use super::program::Site;
use super::signatures::Signatures;
use crate::ir::{BodyId, Operand};
use crate::isa::{self, Op, Row};
use crate::semantics::Arithmetic;
use crate::types::{Name, Types};

/// What does not change while one function is analysed in one context.
#[derive(Clone, Copy, Debug)]
pub struct Env<'a, 't> {
    pub program: &'a Graphs<'a>,
    pub types: &'a Types<'t>,
    pub signatures: &'a Signatures<'t>,
    pub cfg: &'a Cfg,
    pub context: Context,
    /// The branches that take the arm which their literal does not select, too.
    pub switches: &'a [NodeId],
}

/// What sets one call of a function apart from others, besides the state in which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub function: BodyId,
    /// Whose statics it uses. After a tail call, they are the caller's.
    pub statics_of: BodyId,
    /// How many arguments it has, if that is known.
    pub arguments: Option<u16>,
    pub role: Role,
    pub is_recovering: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Callee,
    /// The registers that it starts with are unknown.
    Fragment,
    /// The first function of a process.
    Process,
    Main,
}

/// What all the functions of one analysis read and add to.
#[derive(Debug)]
pub struct Shared<'t> {
    pub mail: Mail<'t>,
    pub variables: Variables<'t>,
    pub traces: Traces,
    pub coverage: Coverage,
    pub notes: Notes<'t>,
    pub pool: Pool<'t>,
    /// What each literal stands for, by its symbol, if it has no escapes.
    literals: Vec<Option<Name<'t>>>,
}

impl Shared<'_> {
    pub fn new(program: &Graphs<'_>, detail: Detail) -> Self {
        Self {
            mail: Mail::default(),
            variables: Variables::default(),
            traces: Traces::default(),
            coverage: Coverage::new(program.site_count()),
            notes: Notes { detail, ..Notes::default() },
            pool: Pool::default(),
            literals: vec![None; program.module.symbols.count()],
        }
    }
}

/// A way on from an instruction.
#[derive(Debug)]
pub enum Edge<'t> {
    To {
        from: NodeId,
        to: NodeId,
        state: Box<State<'t>>,
    },
    /// The same instruction, with another answer to one of its questions.
    Again {
        node: NodeId,
        state: Box<State<'t>>,
        answers: Answers,
    },
    Call {
        call: Box<Call<'t>>,
        state: Box<State<'t>>,
    },
    Exit(Exit<Box<State<'t>>>),
}

/// A way out of a function. The result or the exception is in [`slot::HAND`](super::cfg::slot).
#[derive(Clone, Copy, Debug)]
pub struct Exit<S> {
    pub ending: Ending,
    pub site: Site,
    pub state: S,
}

impl<S> Exit<S> {
    /// The same way out, with its state in another form.
    pub fn map<T>(&self, convert: impl FnOnce(&S) -> T) -> Exit<T> {
        Exit { ending: self.ending, site: self.site, state: convert(&self.state) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Return,
    Halt,
    Throw(Cause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A `throw`.
    Explicit,
    /// A fault that has been recorded.
    Fault,
    /// An instruction whose operands do not rule its exception out.
    Possible,
}

/// The answers to those of an instruction's questions that the state has no way to remember.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    bits: u8,
    given: u8,
    used: u8,
}

/// The state has gone some other way than to a node, or nowhere.
#[derive(Clone, Copy, Debug)]
pub struct Ended;

pub type Flow<T> = Result<T, Ended>;

/// The parts of an instruction that say what it does.
#[derive(Clone, Copy)]
struct Current<'a> {
    op: Op,
    row: &'static Row,
    operands: &'a [Operand],
}

impl<'a> Current<'a> {
    #[inline(always)]
    fn at(program: &Graphs<'a>, &Node { body, index, op, .. }: &Node) -> Self {
        Self { op, row: op.row(), operands: program.module[body].code.operands_at(index as usize) }
    }
}

pub struct Transfer<'a, 't> {
    env: Env<'a, 't>,
    types: &'a Types<'t>,
    shared: &'a mut Shared<'t>,
    events: &'a mut Events<'t>,
    pub edges: &'a mut Vec<Edge<'t>>,
    pub state: Box<State<'t>>,
    node: NodeId,
    site: Site,
    instruction: Current<'a>,
    pub answers: Answers,
    /// Whether a loop has come round with nothing changed but the counts of its messages. Following
    /// more such rounds one by one would show nothing.
    pub is_idling: bool,
    /// Whether the instruction has failed, or has yet to be seen to work.
    is_unsettled: bool,
}

impl<'a, 't> Transfer<'a, 't> {
    #[inline]
    pub fn new(
        env: Env<'a, 't>,
        shared: &'a mut Shared<'t>,
        events: &'a mut Events<'t>,
        edges: &'a mut Vec<Edge<'t>>,
        node: NodeId,
        state: Box<State<'t>>,
    ) -> Self {
        let (site, instruction) =
            (env.cfg.site(node), Current::at(env.program, env.cfg.node(node)));
        let (types, answers) = (env.types, Answers::default());
        Self {
            env,
            types,
            shared,
            events,
            edges,
            state,
            node,
            site,
            instruction,
            answers,
            is_idling: false,
            is_unsettled: false,
        }
    }

    /// Runs the instruction at a node, and gives the node at which the state goes on.
    #[inline(always)]
    pub fn step(&mut self, node: NodeId) -> Flow<NodeId> {
        let Env { cfg, program, .. } = self.env;
        (self.node, self.site, self.instruction) =
            (node, cfg.site(node), Current::at(program, cfg.node(node)));
        if Some(node) == cfg.epilogue {
            let next = self.epilogue();
            self.answers = Answers::default();
            return next;
        }
        let is_recovering = self.state.path.is_recovering;
        self.is_unsettled = false;
        let next = self.dispatch();
        self.answers = Answers::default();
        self.shared.coverage.reach(self.site, !self.is_unsettled, is_recovering);
        if self.shared.notes.detail != Detail::None && next.is_ok() {
            self.note_changes();
        }
        next.and_then(|next| if (next as usize) < cfg.nodes.len() { Ok(next) } else { Err(Ended) })
    }

    #[inline(always)]
    fn dispatch(&mut self) -> Flow<NodeId> {
        match self.instruction.op {
            Op::Nop => self.nop(),
            Op::Move => self.move_value()?,
            Op::Copy => self.copy()?,
            Op::Swap => self.swap()?,
            Op::Ptr => self.point()?,
            Op::AllocateRegisters => self.allocate(),

            Op::Iinc => self.increment(1)?,
            Op::Idec => self.increment(-1)?,

            Op::Jump => {
                return Ok(self.jump(self.env.cfg.node(self.node).targets[0], StepKind::Jump));
            }
            Op::If => return self.branch(),
            Op::Not | Op::Bool | Op::And | Op::Or => self.logic()?,
            Op::Lt | Op::Lte | Op::Gt | Op::Gte | Op::Eq => self.compare_numbers()?,
            Op::Atomeq | Op::Texteq | Op::Streq | Op::Pideq => self.compare_equal()?,
            Op::Isnull => self.is_null()?,
            Op::Ptrlive => self.is_live()?,

            Op::Vector => self.pack()?,
            Op::Vpush | Op::Vinsert => self.insert_element()?,
            Op::Vpop => self.remove_element()?,
            Op::Vat => self.point_at_element()?,
            Op::Vlen => self.count_elements()?,
            Op::Struct => self.new_struct()?,
            Op::Structinsert => self.insert_field()?,
            Op::Structremove => self.remove_field()?,
            Op::Structat => self.point_at_field()?,
            Op::Structkeys => self.list_keys()?,

            Op::Closure => self.new_closure()?,
            Op::Capture | Op::Capturecopy | Op::Capturemove => self.capture()?,
            Op::Frame => self.open_frame()?,
            Op::Call | Op::Msg => return self.call(),
            Op::Tailcall => return self.tail_call(),
            Op::Defer => self.defer()?,
            Op::Return => return self.return_result(),
            Op::Halt => return self.halt(),

            Op::Try => self.open_try()?,
            Op::Catch => self.add_handler()?,
            Op::Enter => return self.enter(),
            Op::Leave => return self.leave(),
            Op::Throw => return self.throw(),
            Op::Draw => self.draw()?,
            Op::Exception => self.new_exception()?,
            Op::ExceptionValue => self.take_payload()?,

            Op::Process => return self.spawn(),
            Op::SelfPid => self.own_process()?,
            Op::Join => self.join()?,
            Op::Send => self.send()?,
            Op::Receive => self.receive()?,
            Op::Watchdog => self.set_watchdog()?,

            op => match Arithmetic::of(op) {
                Some(arithmetic) => self.calculate(arithmetic)?,
                None => self.ordinary()?,
            },
        }
        Ok(self.node + 1)
    }

    /// Records a fault. Unless a handler of this function takes over, the instruction is to go on
    /// as if it had worked, so that further mistakes are found in the same run.
    #[cold]
    fn fault(&mut self, operand: Option<usize>, problem: Problem<'t>) -> Flow<()> {
        let (tag, path) = (problem.tag(), self.state.path);
        let is_handled = self.handled_tags().has(tag);
        // The kernel moves emptiness on, and fails only where that is read.
        let is_moved = |at: usize| {
            let row = self.instruction.row;
            row.passes_emptiness || row.params[at].role == isa::Role::Store
        };
        let is_silent = matches!(problem, Problem::Empty { .. }) && operand.is_some_and(is_moved);
        self.record(operand, problem, is_handled);
        self.events.lose(path);
        self.is_unsettled = true;
        if let Some(tag) = tag.filter(|_| !is_silent) {
            self.on_fork(|this| this.raise_kernel(tag, Cause::Fault));
        }
        self.state.path.is_recovering = true;
        if is_handled { Err(Ended) } else { Ok(()) }
    }

    /// Records something suspect, which does not stop the instruction. It is reported if no state
    /// gets past without it.
    fn lint(&mut self, operand: Option<usize>, problem: Problem<'t>) {
        self.is_unsettled = true;
        self.record(operand, problem, false);
    }

    fn record(&mut self, operand: Option<usize>, problem: Problem<'t>, is_handled: bool) {
        let (node, operand, path) = (self.node, operand.map(|it| it as u8), self.state.path);
        self.events.faults.push(Fault { node, operand, problem, path, is_handled });
    }

    /// Sends a copy of the state some other way.
    fn on_fork(&mut self, go: impl FnOnce(&mut Self) -> Flow<NodeId>) {
        let (kept, is_unsettled) = (self.shared.pool.copy(&self.state), self.is_unsettled);
        let next = go(self);
        let state = std::mem::replace(&mut self.state, kept);
        self.is_unsettled = is_unsettled;
        match next {
            Ok(to) => self.edges.push(Edge::To { from: self.node, to, state }),
            Err(Ended) => self.shared.pool.give(state),
        }
    }

    /// Hands the state over to an edge, if there is a node to go on at.
    #[inline]
    pub fn go_on(self, next: Flow<NodeId>) {
        match next {
            Ok(to) => self.edges.push(Edge::To { from: self.node, to, state: self.state }),
            Err(Ended) => self.shared.pool.give(self.state),
        }
    }

    /// Takes the state away, for an edge out of the function. The path must then end.
    fn take_state(&mut self) -> Box<State<'t>> {
        std::mem::replace(&mut self.state, self.shared.pool.take())
    }

    /// Notes that the path has taken a step that depends on a free input, or else on a guess.
    fn take_step(&mut self, is_free: bool, doubt: Doubt) {
        let step =
            if is_free { Certainty::ForSomeInput } else { Certainty::Guess(doubt, self.site) };
        self.state.path.certainty = self.state.path.certainty.then(step);
    }

    #[inline]
    fn jump(&mut self, to: NodeId, kind: StepKind) -> NodeId {
        let trace = &mut self.state.path.trace;
        *trace = self.shared.traces.extend(*trace, Step { from: self.node, to, kind });
        to
    }
}
