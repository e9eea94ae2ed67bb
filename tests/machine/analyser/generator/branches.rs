//! Conditions, and the statements that branch on them.

use std::mem;

use super::state::{State, Type};
use super::{Generator, Role, SCRAMBLE};
use crate::analyser::features::Feature;

impl Generator<'_> {
    pub(super) fn sees_command_line(&self) -> bool {
        self.scope.role == Role::Main && self.has(Feature::CommandLine)
    }

    /// Compares the number of arguments with a constant, either way round.
    pub(super) fn count_arguments(&mut self, register: usize) {
        let op = ["lt", "lte", "gt", "gte", "eq"][self.random.usize(..5)];
        let operands = if self.random.bool() { "%1 %2" } else { "%2 %1" };
        emit!(self, "vlen %1 local %0 parameters\ninteger %2 {}", self.random.u32(2..5));
        emit!(self, "{op} %{register} {operands}");
    }

    /// Goes on to the next step or to the mark, by some condition.
    pub(super) fn maybe_skip_to(&mut self, mark: u32) {
        match self.source(Type::Boolean).filter(|_| self.random.bool()) {
            Some(condition) => emit!(self, "if {condition} +1 m{mark}"),
            None if !self.sees_command_line() || self.one_in(5) => self.roll(mark),
            None if self.random.bool() => {
                self.count_arguments(1);
                emit!(self, "if %1 +1 m{mark}");
            }
            None => {
                emit!(self, "vlen %1 local %0 parameters\ninteger %2 {}", self.random.u32(1..4));
                emit!(self, "lt %1 %2 %1\nif %1 +1 m{mark}\nvat %1 local %0 parameters %2 local");
                emit!(self, "streq %1 local *1 local (string %2 \"on\") local\nif %1 +1 m{mark}");
            }
        }
    }

    /// Goes on to the next step or to the mark, as the dice fall.
    pub(super) fn roll(&mut self, mark: u32) {
        emit_whole!(self, "{SCRAMBLE}\nif (lt %14 %15 %14) +1 m{mark}");
    }

    pub(super) fn mark(&mut self, mark: u32) {
        emit_whole!(self, ".mark: m{mark}\nnop");
    }

    pub(super) fn join(&mut self, other: &State) {
        self.state = mem::take(&mut self.state).join(other, || self.fresh());
    }

    /// Writes two arms. `test` jumps to the mark that it is given to choose the second.
    pub(super) fn either(
        &mut self,
        test: impl FnOnce(&mut Self, u32),
        first: impl FnOnce(&mut Self),
        second: impl FnOnce(&mut Self),
    ) {
        let (otherwise, end) = (self.fresh(), self.fresh());
        test(self, otherwise);
        let before = self.state.clone();
        first(self);
        emit!(self, "jump m{end}");
        self.mark(otherwise);
        let after_first = mem::replace(&mut self.state, before);
        second(self);
        self.mark(end);
        self.join(&after_first);
    }

    /// Writes one arm, which `test` skips by a jump to the mark that it is given.
    pub(super) fn when(&mut self, test: impl FnOnce(&mut Self, u32), arm: impl FnOnce(&mut Self)) {
        let end = self.fresh();
        test(self, end);
        let before = self.state.clone();
        arm(self);
        self.mark(end);
        self.join(&before);
    }

    pub(super) fn branch(&mut self) -> Option<()> {
        match self.random.bool() {
            true => self.either(Self::maybe_skip_to, Self::statements, Self::statements),
            false => self.when(Self::maybe_skip_to, Self::statements),
        }
        Some(())
    }

    /// Fills a register on one path, and later reads it only if that path was taken.
    pub(super) fn fill_if_flagged(&mut self) -> Option<()> {
        self.with_reserved(|it, [flag, value]| {
            let kind = it.data_type();
            it.obtain(flag, Type::Boolean);
            emit!(it, "izero %{value}\ndelete %{value}");
            it.when(|it, end| emit!(it, "if %{flag} +1 m{end}"), |it| it.build(value, kind));
            it.statements();
            let test = |it: &mut Self, end| match it.random.u32(..3) {
                0 => emit!(it, "isnull %1 %{value}\nif %1 m{end} +1"),
                1 => emit!(it, "not %1 %{flag}\nif %1 m{end} +1"),
                _ => emit!(it, "if %{flag} +1 m{end}"),
            };
            it.when(test, |it| it.demand(&format!("%{value}"), kind));
        })
    }

    /// A conditional `break` or `return`.
    pub(super) fn leave_early(&mut self) -> Option<()> {
        (self.scope.breaks.is_some() || self.scope.result.is_some()).then_some(())?;
        let (stay, state) = (self.fresh(), self.state.clone());
        self.maybe_skip_to(stay);
        if let Some((end, states)) = &mut self.scope.breaks {
            states.push(state.clone());
            emit!(self, "jump m{end}");
        } else {
            self.give_result(self.scope.result?);
        }
        self.state = state;
        self.mark(stay);
        Some(())
    }
}
