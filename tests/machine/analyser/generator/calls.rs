//! Functions, and plain, tail, recursive and deferred calls.

use std::mem;

use super::state::{Target, Type};
use super::{ALLOCATE, Context, Generator, Role, SCRAMBLE, Scope};
use crate::analyser::features::Feature;
use crate::analyser::listing::REGISTERS;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub kind: Type,
    pub is_pointer: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    /// Those after the dice. There are at most two.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub role: Role,
    pub context: Context,
    /// How deep the calls below it can go.
    pub height: u32,
    /// Whether it has a last parameter that bounds its recursion.
    pub is_recursive: bool,
}

impl Generator<'_> {
    pub(super) fn signature(
        &mut self,
        stem: &str,
        parameters: Vec<Parameter>,
        result: Type,
    ) -> Signature {
        Signature {
            name: format!("{}/{}", self.fresh_name(stem), parameters.len() + 1),
            parameters,
            result,
            role: Role::Function,
            context: self.scope.context,
            height: self.scope.height.saturating_sub(1),
            is_recursive: false,
        }
    }

    /// Parameters that suit some of the values at hand.
    pub(super) fn parameters(&mut self, test: impl Fn(Parameter) -> bool) -> Vec<Parameter> {
        let count = self.random.usize(..3);
        let held = (0..count).filter_map(|_| self.register(|_| true));
        let all =
            held.map(|(_, it)| Parameter { kind: it.kind, is_pointer: it.points_at.is_some() });
        all.filter(|&parameter| test(parameter)).collect()
    }

    /// A new signature, unless calls are nested as deep as they may be.
    pub(super) fn any_signature(&mut self, stem: &str) -> Option<Signature> {
        (self.scope.height > 0).then_some(())?;
        let (parameters, result) = (self.parameters(|_| true), self.any_type());
        Some(self.signature(stem, parameters, result))
    }

    /// Writes a function: its parameters, then the code of `write`, then its result.
    pub(super) fn function(&mut self, signature: &Signature, write: impl FnOnce(&mut Self)) {
        let Signature { name, parameters, result, role, context, height, .. } = signature;
        let header = match role {
            Role::Closure => format!(".closure: {name}"),
            _ => format!(".function: {name}\n{ALLOCATE}"),
        };
        let scope = mem::replace(&mut self.scope, Scope::new(*role, *context, *height));
        let state = mem::take(&mut self.state);
        self.body(format!("{header}\nmove %15 local %0 parameters"), |it| {
            for ((slot, register), parameter) in (1..).zip(REGISTERS).zip(parameters) {
                emit!(it, "move %{register} local %{slot} parameters");
                it.store(register, parameter.kind, parameter.is_pointer.then_some(Target::Outside));
            }
            if signature.is_recursive {
                emit!(it, "move %13 local %{} parameters", parameters.len() + 1);
            }
            it.scope.result = Some(*result);
            write(it);
            it.give_result(*result);
        });
        (self.scope, self.state) = (scope, state);
    }

    pub(super) fn give_result(&mut self, kind: Type) {
        let is_function = self.scope.role == Role::Function;
        if is_function && self.has(Feature::TailCalls) && self.scope.height > 0 && self.one_in(2) {
            // A tail call frees the registers that pointers could lead to.
            let parameters = self.parameters(|it| !it.is_pointer);
            let callee = self.signature("tail", parameters, kind);
            self.function(&callee, Self::statements);
            self.pass_arguments(&callee, true);
            return emit!(self, "tailcall {}", callee.name);
        }
        // The kernel mishandles a value that leaves a process which has pointed into it.
        match self.movable(kind).filter(|_| self.scope.role != Role::Process) {
            Some(register) => emit!(self, "move %0 %{register}"),
            None => self.obtain(0, kind),
        }
        emit!(self, "return");
    }

    /// Opens a frame, and fills its first slot with dice that do not follow the caller's.
    pub(super) fn open_frame(&mut self, size: usize) {
        let split = "integer %14 48271\nmul %14 %14 %15\nmove %0 arguments %14 local";
        emit_whole!(self, "{SCRAMBLE}\nframe %{size}\n{split}");
    }

    /// Opens a frame, and fills all but the slot of a recursion's depth.
    pub(super) fn pass_arguments(&mut self, callee: &Signature, may_move: bool) {
        self.open_frame(callee.parameters.len() + 1 + usize::from(callee.is_recursive));
        let may_move = may_move && !callee.parameters.iter().any(|it| it.is_pointer);
        for (slot, &Parameter { kind, is_pointer }) in (1..).zip(&callee.parameters) {
            let held = self.register(|it| it.kind == kind && it.points_at.is_some() == is_pointer);
            let (op, register) = match held {
                Some((register, value)) if may_move && !value.is_pinned && self.random.bool() => {
                    self.state.set(register, None);
                    ("move", register)
                }
                Some((register, _)) => ("copy", register),
                None if is_pointer => {
                    self.build(10 + slot, kind);
                    emit!(self, "ptr %1 %{}", 10 + slot);
                    ("move", 1)
                }
                None => {
                    self.build(0, kind);
                    ("move", 0)
                }
            };
            emit!(self, "{op} %{slot} arguments %{register} local");
        }
    }

    pub(super) fn call(&mut self) -> Option<()> {
        let Scope { context, height, .. } = self.scope;
        let fits = |it: &&Signature| {
            it.height < height
                && (context.owns_mailbox || !it.context.owns_mailbox)
                && (context.has_globals || !it.context.has_globals)
        };
        let known: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        let callee = match self.random.choice(known) {
            Some(known) if !self.one_in(3) => known,
            _ => {
                let callee = self.any_signature("f")?;
                self.function(&callee, Self::statements);
                self.functions.push(callee.clone());
                callee
            }
        };
        for _ in 0..self.random.u32(1..3) {
            self.pass_arguments(&callee, true);
            emit!(self, "call {} {}", self.result(callee.result), callee.name);
        }
        Some(())
    }

    /// Calls a function that calls itself, directly or through a partner.
    pub(super) fn call_recursive(&mut self) -> Option<()> {
        let plain = self.any_signature("")?;
        let depth = plain.parameters.len() + 1;
        let [first, mut second] = ["recurse", "partner"].map(|stem| Signature {
            name: format!("{}/{}", self.fresh_name(stem), depth + 1),
            is_recursive: true,
            ..plain.clone()
        });
        let descend = |it: &mut Self, callee: &Signature| {
            it.pass_arguments(callee, true);
            emit!(it, "copy %{depth} arguments %13 local");
            let has_pointers = callee.parameters.iter().any(|it| it.is_pointer);
            match it.has(Feature::TailCalls) && !has_pointers && it.random.bool() {
                true => emit!(it, "tailcall {}", callee.name),
                false => emit!(it, "call {} {}", it.result(callee.result), callee.name),
            }
        };
        if self.one_in(3) {
            self.function(&second, |it| {
                it.statements();
                descend(it, &first);
            });
        } else {
            second = first.clone();
        }
        self.function(&first, |it| {
            it.statements();
            it.when(|it, end| emit!(it, "if %13 +1 m{end}\nidec %13"), |it| descend(it, &second));
            it.statements();
        });
        self.pass_arguments(&first, true);
        emit!(self, "integer %1 {}\nmove %{depth} arguments %1 local", self.random.u32(1..4));
        emit!(self, "call {} {}", self.result(first.result), first.name);
        Some(())
    }

    pub(super) fn defer(&mut self) -> Option<()> {
        // The kernel loses the result of a process whose first function defers a call.
        (self.scope.height > 0 && !matches!(self.scope.role, Role::Process | Role::Closure))
            .then_some(())?;
        let is_outermost = self.scope.nesting == 1 && self.has(Feature::Pointers);
        let pointee = self.register(|it| it.points_at.is_none()).filter(|_| is_outermost);
        let parameters = match pointee {
            Some((_, value)) => vec![Parameter { kind: value.kind, is_pointer: true }],
            None => self.parameters(|it| !it.is_pointer),
        };
        let mut callee = self.signature("deferred", parameters, Type::Integer);
        (callee.role, callee.context.owns_mailbox) = (Role::Deferred, false);
        // The kernel crashes on a jump in a deferred function that has made no call yet.
        let nothing = self.helper("nothing", 0, |_, _| {});
        self.function(&callee, |it| {
            emit_whole!(it, "frame %0\ncall void {nothing}");
            if let Some((_, value)) = pointee {
                it.demand(&format!("*{}", REGISTERS.start), value.kind);
            }
            it.statements();
        });
        if let Some((register, _)) = pointee {
            self.pin(register);
            self.open_frame(2);
            emit!(self, "ptr %1 %{register}\nmove %1 arguments %1 local");
        } else {
            self.pass_arguments(&callee, true);
        }
        emit!(self, "defer {}", callee.name);
        Some(())
    }
}
