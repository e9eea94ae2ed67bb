//! What each instruction does to the state.
//!
//! An ordinary instruction is run from its row of the table alone. Only those that move values,
//! look inside them or change the flow of control have code of their own.

mod calls;
mod closures;
mod conditions;
mod constants;
mod containers;
mod control;
mod exceptions;
mod frames;
mod operands;
mod processes;
mod registers;
mod results;
mod specialise;

pub(super) use self::operands::static_key;
use self::operands::{Fetched, Target};
use super::fault::{Fault, Problem};
use super::run::Run;
use super::value::Value;
use crate::isa::{Op, Role, Tag, Yields};
use crate::types::{Fate, Kinds, Type};

impl Run<'_, '_> {
    /// Runs the instruction at the cursor.
    #[inline]
    pub(super) fn step(&mut self) {
        if self.root.is_confirming && matches!(self.at.instruction.op, Op::Call | Op::Tailcall) {
            self.step_each_way_out();
        } else {
            self.step_once();
        }
    }

    #[inline]
    fn step_once(&mut self) {
        let before = self.root.notes.is_some().then(|| self.operand_types());
        // The kernel finds the target first, which matters if the instruction consumes its index.
        let target = if self.at.instruction.row().yields == Yields::Nothing {
            Target::Void
        } else {
            self.target()
        };
        if let Some(result) = self.execute(target).filter(|_| self.is_live) {
            self.store(target, result);
        }
        if let Some(before) = before {
            self.note_types(before);
        }
    }

    /// Returns the value for the instruction's target.
    #[inline]
    fn execute(&mut self, target: Target) -> Option<Value> {
        match self.at.instruction.op {
            Op::Move => return self.move_value(target),
            Op::Copy => return Some(self.copy()),
            Op::Ptr => return Some(self.point()),
            Op::Isnull => return Some(self.test_empty()),
            Op::Ptrlive => return Some(self.test_live()),
            Op::Vector => return Some(self.pack()),
            Op::Vpop => return Some(self.pop_element()),
            Op::Vat => return Some(self.point_at_element()),
            Op::Structremove => return Some(self.remove_field()),
            Op::Structat => return self.point_at_field(target),
            Op::Function | Op::Closure => return Some(self.make_callable()),
            Op::Call | Op::Msg => return self.call(target),
            Op::Process => return Some(self.spawn()),
            Op::SelfPid => return Some(self.own_identifier()),
            Op::Join => return Some(self.join()),
            Op::Receive => return Some(self.receive()),
            Op::Draw => return self.draw(target),
            Op::Exception => return Some(self.make_exception()),
            Op::ExceptionValue => return Some(self.take_payload()),
            Op::Swap => self.swap(),
            Op::AllocateRegisters => self.allocate(),
            Op::Vpush | Op::Vinsert => self.insert_element(),
            Op::Structinsert => self.insert_field(),
            Op::Capture | Op::Capturecopy | Op::Capturemove => self.capture(),
            Op::Frame => self.open_frame(),
            Op::Tailcall => self.tail_call(),
            Op::Defer => self.defer(),
            Op::Return => self.return_from_function(),
            Op::Halt => self.halt(),
            Op::Jump => self.jump(),
            Op::If => self.branch(),
            Op::Send => self.send(),
            Op::Watchdog => self.set_watchdog(),
            Op::Throw => self.throw(),
            Op::Try => self.open_try(),
            Op::Catch => self.require_try(),
            Op::Enter => self.enter(),
            Op::Leave => self.leave(),
            _ => return self.ordinary(),
        }
        None
    }

    fn ordinary(&mut self) -> Option<Value> {
        let row = self.at.instruction.row();
        let first = usize::from(row.yields != Yields::Nothing);
        let (left, right) = (self.fetch_if_any(first), self.fetch_if_any(first + 1));
        self.fetch_if_any(first + 2);
        if let Some(throws) = row.throws
            && !self.is_proven_safe(&left, &right)
        {
            self.raise_kernel(throws.tag);
        }

        let result = match row.yields {
            Yields::Nothing => None,
            Yields::LikeLeft => {
                let ty = self.fold(&left, &right).unwrap_or_else(|| left.ty.outline());
                Some(self.peer_of(&left, ty.with_sources(left.ty.sources())))
            }
            Yields::Value(kinds) => {
                let ty = self.fold(&left, &right).unwrap_or(Type::of(kinds));
                Some(self.made(ty))
            }
            Yields::PointerTo(_) => Some(self.fresh(Type::of(Kinds::POINTER))),
            Yields::Varies(_) => Some(self.fresh(Type::UNKNOWN)),
        };
        for (position, param) in row.params.iter().enumerate() {
            match param.role {
                Role::Mutate => self.mutate(left.place, self.after_mutation(&left)),
                // What the kernel keeps out of sight may live on.
                Role::Consume | Role::Store => {
                    let fate = if self.at.instruction.op == Op::Delete {
                        Fate::Destroyed(self.at.site)
                    } else {
                        Fate::Lost
                    };
                    let taken = self.take(position, &Fetched::NOTHING);
                    self.state.release(&taken, fate);
                }
                _ => {}
            }
        }
        result
    }

    /// Reports a fault, on which the kernel raises `tag`. The path goes on as if all were well,
    /// unless a handler certainly takes over.
    #[cold]
    pub(super) fn fault(
        &mut self,
        operand: Option<usize>,
        problem: Problem,
        tag: Option<Tag>,
        on_every_path: bool,
    ) {
        if !self.is_live {
            return;
        }
        let is_caught = tag.is_some_and(|tag| self.catches(tag.into()));
        match tag {
            Some(tag) if is_caught || !self.root.is_summarising() => self.raise_kernel(tag),
            Some(tag) => self.may_raise(tag),
            None => {}
        }
        self.record(Fault {
            site: self.at.site,
            operand,
            problem,
            tag,
            is_caught,
            on_every_path,
            steps: Vec::new(),
        });
        self.is_live = !(is_caught && on_every_path);
    }

    /// Reports something suspect, unless that rests on the arguments of just one call.
    #[cold]
    fn lint(&mut self, operand: Option<usize>, problem: Problem) {
        if self.root.is_summarising() && self.flow.node(self.at.node).instance == 0 {
            self.fault(operand, problem, None, true);
        }
    }
}
