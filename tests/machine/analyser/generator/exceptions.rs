//! Blocks that can throw at one point, and their handlers.

use std::mem;

use super::state::{State, Type};
use super::values::scalar;
use super::{Generator, Role, SCRAMBLE};
use crate::analyser::features::Feature;

/// The global that a function changes before it throws.
const CHANGED: &str = "%5 global";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Throw,
    /// The `throw` of an integer, which is wrapped in an exception.
    PlainValue,
    Division,
    EmptyVector,
    MissingField,
    Call,
    Join,
    /// A call that first adds a field to the caller's struct, in local 12.
    ChangedStruct,
    /// A call that first changes the type of a global.
    ChangedGlobal,
}

impl Cause {
    fn tag(self) -> &'static str {
        match self {
            Self::PlainValue => "Integer",
            Self::Division => "Zero_division",
            Self::EmptyVector => "Out_of_bounds",
            Self::MissingField => "Invalid_field_access",
            _ => "Oops",
        }
    }
}

impl Generator<'_> {
    /// May throw `Oops`, with a value of this type.
    pub(super) fn maybe_throw(&mut self, payload: Type) {
        self.when(Self::maybe_skip_to, |it| {
            it.build(0, payload);
            emit!(it, "exception %1 local (atom %2 'Oops') local %0 local\nthrow %1");
        });
    }

    fn any_cause(&mut self) -> Cause {
        let may_call = self.scope.height > 0;
        let has_effects = may_call && self.has(Feature::Effects);
        let causes = [
            (Cause::Throw, true),
            (Cause::PlainValue, true),
            (Cause::Division, true),
            (Cause::EmptyVector, self.has(Feature::Containers)),
            (Cause::MissingField, self.has(Feature::Containers)),
            (Cause::Call, may_call && self.has(Feature::Calls)),
            (Cause::Call, may_call && self.has(Feature::Defer)),
            (Cause::Join, may_call && self.has(Feature::Processes)),
            (Cause::ChangedStruct, has_effects),
            (Cause::ChangedStruct, has_effects),
            (Cause::ChangedGlobal, has_effects && self.has(Feature::Globals)),
        ];
        let allowed: Vec<_> = causes.iter().filter(|it| it.1).map(|it| it.0).collect();
        allowed[self.random.usize(..allowed.len())]
    }

    pub(super) fn guard(&mut self) -> Option<()> {
        let (cause, payload) = (self.any_cause(), scalar(self.random));
        let (block, first, second) =
            (self.fresh_name("block"), self.fresh_name("handler"), self.fresh_name("handler"));
        let has_two = self.enter(cause.tag(), &block, [&first, &second]);
        let mut thrown = State::default();
        self.body(format!(".block: {block}"), |it| {
            it.statements();
            thrown = it.provoke(cause, payload);
            it.statements();
            emit!(it, "leave");
        });
        for name in [first, second].iter().take(1 + usize::from(has_two)) {
            let others = mem::replace(&mut self.state, thrown.clone());
            self.body(format!(".block: {name}"), |it| it.handle(cause, payload));
            self.join(&others);
        }
        Some(())
    }

    /// Enters the block under the first handler or, if it gives true, under either.
    fn enter(&mut self, tag: &str, block: &str, [first, second]: [&str; 2]) -> bool {
        let catch = |handler| move |it: &mut Self| emit!(it, "catch \"{tag}\" {handler}");
        let way = if self.has(Feature::BranchedHandlers) { self.random.u32(1..5) } else { 0 };
        if way != 1 {
            emit!(self, "try");
        }
        match way {
            0 => catch(first)(self),
            1 => {
                let open =
                    |handler| move |it: &mut Self| emit!(it, "try\ncatch \"{tag}\" {handler}");
                self.either(Self::maybe_skip_to, open(first), open(second));
            }
            2 => self.either(Self::maybe_skip_to, catch(first), catch(second)),
            3 => {
                catch(first)(self);
                self.when(Self::maybe_skip_to, catch(second));
            }
            // The `catch` comes after the `enter` in the text.
            _ => {
                let (entry, setup, end) = (self.fresh(), self.fresh(), self.fresh());
                emit!(self, "jump m{setup}");
                self.mark(entry);
                emit!(self, "enter {block}\njump m{end}");
                self.mark(setup);
                catch(first)(self);
                emit!(self, "jump m{entry}");
                self.mark(end);
                return false;
            }
        }
        emit!(self, "enter {block}");
        way != 0
    }

    /// Writes code that may throw, and gives the state in which its exception arrives.
    fn provoke(&mut self, cause: Cause, payload: Type) -> State {
        match cause {
            Cause::Throw => self.maybe_throw(payload),
            Cause::PlainValue => {
                self.when(Self::maybe_skip_to, |it| emit!(it, "integer %1 7\nthrow %1"));
            }
            Cause::Division => {
                // The first quotient is zero about half of the time.
                let sign = "integer %14 2147483647\nmul %14 %14 %14\ndiv %14 %15 %14";
                emit_whole!(self, "{SCRAMBLE}\n{sign}\ndiv %14 %14 %14");
            }
            Cause::EmptyVector => {
                self.obtain(12, Type::Vector);
                emit!(self, "vpop %0 %12");
                self.demand("%0", self.schema.element);
            }
            Cause::MissingField => {
                emit!(self, "struct %12");
                self.when(Self::maybe_skip_to, |it| it.build_field(12, "maybe", payload));
                emit!(self, "structremove %0 %12 (atom %2 'maybe')");
                self.demand("%0", payload);
            }
            Cause::Call | Cause::Join => return self.run_thrower(cause == Cause::Join, payload),
            Cause::ChangedStruct | Cause::ChangedGlobal => self.change_and_throw(cause, payload),
        }
        self.state.clone()
    }

    fn run_thrower(&mut self, is_process: bool, payload: Type) -> State {
        let callee = match is_process {
            true => self.process_signature("thrower"),
            false => self.any_signature("thrower"),
        };
        let callee = callee.expect("the cause allows a call");
        self.function(&callee, |it| {
            it.statements();
            it.maybe_throw(payload);
            it.statements();
        });
        self.pass_arguments(&callee, !is_process);
        let thrown = self.state.clone();
        let (name, target) = (&callee.name, self.result(callee.result));
        match is_process {
            true => emit!(self, "process %1 {name}\njoin {target} %1 infinity"),
            false => emit!(self, "call {target} {name}"),
        }
        thrown
    }

    fn change_and_throw(&mut self, cause: Cause, payload: Type) {
        let outer =
            (mem::take(&mut self.state), mem::replace(&mut self.scope.role, Role::Function));
        let callee = self.helper("change", 2, |it, _| {
            emit!(it, "move %15 local %0 parameters\nmove %3 local %1 parameters");
            it.build(4, payload);
            match cause {
                Cause::ChangedGlobal => emit!(it, "move {CHANGED} %4 local"),
                _ => emit!(it, "structinsert *3 (atom %1 'late') %4"),
            }
            it.maybe_throw(payload);
        });
        (self.state, self.scope.role) = outer;
        if cause == Cause::ChangedGlobal {
            let earlier = scalar(self.random);
            self.put(CHANGED, earlier);
        }
        emit!(self, "struct %12\nptr %1 %12");
        self.open_frame(2);
        emit!(self, "move %1 arguments %1 local\ncall void {callee}");
    }

    fn handle(&mut self, cause: Cause, payload: Type) {
        emit!(self, "draw %11");
        match cause {
            Cause::ChangedGlobal => self.demand(CHANGED, payload),
            Cause::ChangedStruct => {
                emit!(self, "structat %1 %12 (atom %2 'late')");
                self.demand("*1", payload);
            }
            _ => {}
        }
        let carried = match cause.tag() {
            "Oops" => Some(payload),
            "Integer" => Some(Type::Integer),
            _ => None,
        };
        if let Some(kind) = carried {
            emit!(self, "exception_value %0 local %11 local");
            self.demand("%0", kind);
        }
        // A closure that holds an exception cannot be copied.
        emit!(self, "delete %11");
        // A handler that throws its own tag runs again.
        if cause == Cause::Throw && self.one_in(3) {
            self.when(Self::roll, |it| it.maybe_throw(payload));
        }
        self.statements();
        emit!(self, "leave");
    }
}
