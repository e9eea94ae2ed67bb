//! Function values, closures, and tables of them.

use super::calls::{Parameter, Signature};
use super::state::Type;
use super::values::scalar;
use super::{Generator, Role};
use crate::analyser::features::Feature;
use crate::analyser::listing::REGISTERS;

/// The register of a closure's first capture, after that of its parameter.
const CAPTURES: usize = REGISTERS.start + 1;

impl Generator<'_> {
    fn callback_signature(&mut self, callback: usize) -> Signature {
        let (kind, result) = self.schema.callbacks[callback];
        self.signature("callback", vec![Parameter { kind, is_pointer: false }], result)
    }

    pub(super) fn build_callback(&mut self, register: usize, callback: usize) {
        let mut signature = self.callback_signature(callback);
        let is_closure = self.has(Feature::Closures) && !self.one_in(3);
        let count = if is_closure { self.random.usize(1..3) } else { 0 };
        let captures: Vec<_> = (0..count)
            .map(|_| match self.operand(|_| true).filter(|_| self.random.bool()) {
                Some((operand, kind)) => (Some(operand), kind),
                None => (None, scalar(self.random)),
            })
            .collect();
        signature.role = if is_closure { Role::Closure } else { Role::Function };
        let has_statements = self.scope.height > 0 && self.random.bool();
        self.function(&signature, |it| {
            it.demand(&format!("%{}", REGISTERS.start), signature.parameters[0].kind);
            for (slot, &(_, kind)) in (CAPTURES..).zip(&captures) {
                it.store(slot, kind, None);
                it.pin(slot);
                it.demand(&format!("%{slot}"), kind);
            }
            if has_statements {
                it.statements();
            }
        });
        let op = if is_closure { "closure" } else { "function" };
        emit!(self, "{op} %{register} {}", signature.name);
        for (slot, (operand, kind)) in (CAPTURES..).zip(captures) {
            if let Some(operand) = operand {
                emit!(self, "capturecopy %{register} %{slot} {operand}");
            } else {
                self.build(1, kind);
                emit!(self, "capturemove %{register} %{slot} %1");
            }
        }
    }

    pub(super) fn build_table(&mut self, register: usize, callback: usize, is_keyed: bool) {
        emit!(self, "{} %{register}", if is_keyed { "struct" } else { "vector" });
        for key in ["f", "g"] {
            self.build_callback(2, callback);
            match is_keyed {
                true => emit!(self, "structinsert %{register} (atom %1 '{key}') %2"),
                false => emit!(self, "vpush %{register} %2"),
            }
        }
    }

    fn call_value(&mut self, callee: &str, callback: usize) {
        let signature = self.callback_signature(callback);
        self.pass_arguments(&signature, true);
        // A closure must not be replaced by its own result.
        emit!(self, "call %0 {callee}\nmove {} %0", self.result(signature.result));
    }

    pub(super) fn call_back(&mut self) -> Option<()> {
        let (callee, Type::Callback(callback)) =
            self.operand(|it| matches!(it, Type::Callback(_)))?
        else {
            return None;
        };
        self.call_value(&callee, callback);
        Some(())
    }

    pub(super) fn call_through_table(&mut self) -> Option<()> {
        let (table, kind) = self.operand(|it| matches!(it, Type::Table { .. }))?;
        let Type::Table { callback, is_keyed } = kind else { return None };
        let (first, second, op) = match is_keyed {
            true => ("atom %11 'f'", "atom %11 'g'", "structat"),
            false => ("integer %11 0", "integer %11 1", "vat"),
        };
        emit!(self, "{first}");
        if !self.one_in(3) {
            self.when(Self::maybe_skip_to, |it| emit!(it, "{second}"));
        }
        emit!(self, "{op} %12 {table} %11");
        self.call_value("*12", callback);
        Some(())
    }

    /// A closure that captures by reference, so that each side sees what the other stores.
    pub(super) fn share_with_closure(&mut self) -> Option<()> {
        self.with_reserved(|it, [cell, closure]| {
            let [captured, read, written] = [(); 3].map(|()| scalar(it.random));
            let name = format!("{}/0", it.fresh_name("sharer"));
            let role = std::mem::replace(&mut it.scope.role, Role::Closure);
            it.body(format!(".closure: {name}"), |it| {
                it.demand(&format!("%{CAPTURES}"), read);
                it.build(CAPTURES, written);
                emit!(it, "return");
            });
            it.scope.role = role;
            it.build(cell, captured);
            emit!(it, "closure %{closure} {name}\ncapture %{closure} %{CAPTURES} %{cell}");
            it.sealed(Self::statements);
            if captured != read {
                it.build(cell, read);
            }
            emit!(it, "frame %0\ncall void %{closure}");
            it.demand(&format!("%{cell}"), written);
            emit!(it, "delete %{closure}\ndelete %{cell}");
        })
    }
}
