//! Function values, and what closures capture.

use std::sync::Arc;

use super::containers::PartFate;
use crate::analysis::boundary::{Entry, Manner, Registers};
use crate::analysis::fault::{Problem, Step};
use crate::analysis::run::Run;
use crate::analysis::summary::Effects;
use crate::analysis::value::{Provenance, Value};
use crate::ir::MIN_CLOSURE_REGISTERS;
use crate::isa::{Op, Tag};
use crate::types::{Callable, Detail, Key, Kinds, Place, Record, Relations, Type};

/// How many of a function's closures are checked without a call.
const MAX_UNCALLED: usize = 64;

impl Run<'_, '_> {
    pub(super) fn make_callable(&mut self) -> Value {
        let instruction = self.at.instruction;
        let is_closure = instruction.op == Op::Closure;
        let callable = Callable {
            functions: Vec::from_iter(instruction.operands[1].symbol()),
            registers: Record::filled(Type::EMPTY),
            register_count: self
                .state
                .allocated
                .filter(|_| is_closure)
                .map(|count| count.max(MIN_CLOSURE_REGISTERS)),
            is_mixed: false,
        };
        let kind = if is_closure { Kinds::CLOSURE } else { Kinds::FUNCTION };
        self.made(Type::of(kind).with_detail(Detail::Callable(Arc::new(callable))))
    }

    pub(super) fn capture(&mut self) {
        let closure = self.fetch(0);
        let slot = self.at.instruction.operands[1].count().unwrap_or_default();
        if let Detail::Callable(callable) = closure.ty.detail()
            && let Some(count) = callable.register_count.filter(|&count| slot >= count)
        {
            self.fault(
                Some(1),
                Problem::SlotOutOfRange { slot, count },
                Some(Tag::Exception),
                true,
            );
        }
        let mut value = match self.at.instruction.op {
            Op::Capturecopy => {
                let source = self.fetch_copyable(2);
                let ty = self.named(2, &source);
                self.made(ty)
            }
            Op::Capturemove => {
                let source = self.fetch(2);
                self.take(2, &source)
            }
            _ => self.share(),
        };

        let (old, key) = (self.current(&closure), Key(slot.into()));
        // Capturing into a slot that is a reference stores through it.
        if matches!(old.part(key).detail(), Detail::Shared(_)) {
            self.suffer(Effects::SHARED_WRITES);
            value.ty = Type::shared(None);
        }
        let ty = old.with_part(&[key], value.ty.clone());
        if let Some(Provenance::Made(site)) = closure
            .place
            .filter(|_| self.root.is_outermost() && self.uncalled.len() < MAX_UNCALLED)
            .map(|place| self.state.get(place.slot).provenance)
        {
            self.uncalled.insert(site, (self.at, ty.clone()));
        }
        self.update_container(&closure, ty, &mut value, Some(key), |part| {
            if part == key { PartFate::Destroyed } else { PartFate::Stays }
        });
    }

    /// Checks the body of each closure that leaves our sight uncalled against what it captured.
    pub(in crate::analysis) fn check_uncalled_closures(&mut self) {
        for (cursor, closure) in std::mem::take(&mut self.uncalled).into_values() {
            let Detail::Callable(callable) = closure.detail() else { continue };
            let program = self.root.program;
            let Some((body, _)) = self
                .root
                .summary_of(callable.functions[0])
                .filter(|&(body, _)| callable.functions.len() == 1 && self.root.can_follow(body))
            else {
                continue;
            };
            // More may yet be captured, and what is shared may change.
            let registers = callable.registers.map(|ty| {
                if ty.has_value() { ty.unlinked().narrowed(Kinds::ANY) } else { Type::ANYTHING }
            });
            let closure = closure.with_detail(Detail::Callable(Arc::new(Callable {
                registers,
                ..Callable::clone(callable)
            })));
            let shared = [Type::of(Kinds::STRUCT), closure].map(Value::initial).into();
            let arguments =
                vec![Value::initial(Type::UNKNOWN); program.arity(body).unwrap_or(0).into()];
            let manner = Manner {
                registers: Registers::OfClosure(Place::of(1)),
                more_arguments: true,
                ..Manner::of_call(body)
            };
            let relations = Relations::default();
            let entry = Entry { function: body, shared, arguments, relations, manner };
            let Some(outcome) = self.root.specialise(entry) else { continue };
            self.at = cursor;
            // Which arm runs first is up to its callers, where the calls that we follow are
            // checked.
            for fault in outcome.faults.iter().filter(|fault| {
                matches!(fault.problem, Problem::Mismatch(_) | Problem::Argument { .. })
                    && !fault.steps.iter().any(Step::is_free_choice)
            }) {
                let may_be_caught =
                    fault.tag.is_some_and(|tag| program.caught_tags.contains(&tag.into()));
                self.adopt(fault, None, may_be_caught);
            }
        }
    }

    /// A register lives on in a returned closure that shares it. If no other closure does, its type
    /// is now the one to check the body against.
    pub(super) fn note_returned_closure(&mut self, result: &Type) {
        if result.possible() != Kinds::CLOSURE || !self.root.is_outermost() {
            return;
        }
        let mut inherited = 0;
        let closure = result.map_links(&mut |link| match link.detail() {
            Detail::Shared(Some(owner)) if self.layout.locals.contains(&owner.slot) => {
                inherited += 1;
                Some(self.state.type_at(**owner).outline())
            }
            _ => None,
        });
        if let Some(closure) = closure.filter(|_| inherited == self.flow.census.references) {
            self.uncalled.insert(self.at.site, (self.at, closure));
        }
    }

    /// A reference to the source operand's register.
    fn share(&mut self) -> Value {
        let owner = self.fetch(2).place;
        match owner {
            Some(owner) => {
                self.state.edit(owner.slot, |value| (value.linked, value.captured) = (true, true))
            }
            None => drop(
                self.at.instruction.operands[2]
                    .register()
                    .inspect(|&register| self.forget_indirect(register)),
            ),
        }
        self.made(Type::shared(owner))
    }
}
