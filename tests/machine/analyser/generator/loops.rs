//! Loops that end by chance, by a counter, or with a vector.

use std::mem;

use super::Generator;
use super::state::{State, Type, Value};
use crate::analyser::features::Feature;

impl Generator<'_> {
    pub(super) fn repeat(&mut self) -> Option<()> {
        match self.random.u32(..6) {
            0 => self.write_loop(Self::roll, Self::statements),
            1 => self.write_loop(
                |_, _| {},
                |it| {
                    it.statements();
                    it.break_on_roll();
                },
            ),
            2 | 3 if self.has(Feature::Containers) => return self.loop_over_vector(),
            _ => return self.counted_loop(),
        }
        Some(())
    }

    fn break_on_roll(&mut self) {
        let (end, states) = self.scope.breaks.as_mut().expect("it is in a loop");
        states.push(self.state.clone());
        let end = *end;
        self.roll(end);
    }

    fn counted_loop(&mut self) -> Option<()> {
        self.with_reserved(|it, [counter]| {
            let (rounds, way) = (it.random.u32(1..4), it.random.u32(..4));
            let counts_down = way == 0;
            emit!(it, "integer %{counter} {}", if counts_down { rounds } else { 0 });
            let test = |it: &mut Self, end| match way {
                0 => emit!(it, "if %{counter} +1 m{end}"),
                1 => emit!(it, "lt %1 %{counter} (integer %2 {rounds})\nif %1 +1 m{end}"),
                2 => emit!(it, "gt %1 (integer %2 {rounds}) %{counter}\nif %1 +1 m{end}"),
                _ => emit!(it, "eq %1 %{counter} (integer %2 {rounds})\nif %1 m{end} +1"),
            };
            it.write_loop(test, |it| {
                it.statements();
                emit!(it, "{} %{counter}", if counts_down { "idec" } else { "iinc" });
            });
        })
    }

    fn loop_over_vector(&mut self) -> Option<()> {
        self.with_reserved(|it, [vector, index]| {
            it.obtain(vector, Type::Vector);
            for _ in 0..it.random.u32(..3) {
                it.insert_element(&format!("vpush %{vector}"));
            }
            let element = it.schema.element;
            if it.random.bool() {
                return it.write_loop(
                    |it, end| emit!(it, "if %{vector} +1 m{end}"),
                    |it| {
                        emit!(it, "vpop {} %{vector}", it.result(element));
                        it.statements();
                    },
                );
            }
            emit!(it, "izero %{index}");
            let test = |it: &mut Self, end| {
                emit!(it, "vlen %1 %{vector}\nlt %1 %{index} %1\nif %1 +1 m{end}");
            };
            it.write_loop(test, |it| {
                emit!(it, "vat %1 %{vector} %{index}\ncopy {} *1", it.result(element));
                it.statements();
                emit!(it, "iinc %{index}");
            });
        })
    }

    /// Writes a loop. `test` starts each round, and may jump to the mark that it is given.
    pub(super) fn write_loop(
        &mut self,
        test: impl FnOnce(&mut Self, u32),
        round: impl FnOnce(&mut Self),
    ) {
        let before = self.state.clone();
        let (head, top, end) = (self.invariant(), self.fresh(), self.fresh());
        let outer = self.scope.breaks.replace((end, Vec::new()));
        self.mark(top);
        test(self, end);
        round(self);
        for register in head.holding(|it| !it.is_pinned) {
            let (wanted, found) = (head.0[register].unwrap(), self.state.0[register]);
            if found.is_none_or(|found| found.kind != wanted.kind || found.points_at.is_some()) {
                self.make(register, wanted.kind);
            }
        }
        emit!(self, "jump m{top}");
        self.mark(end);
        self.state = head;
        for state in mem::replace(&mut self.scope.breaks, outer).unwrap().1 {
            self.join(&state);
        }
        for (now, before) in self.state.0.iter_mut().zip(before.0) {
            if let Some(now) = now {
                now.is_pinned = before.is_some_and(|it| it.is_pinned);
            }
        }
    }

    /// Each value either stays put throughout, or is made again with its type before each round.
    fn invariant(&mut self) -> State {
        for register in self.state.holding(|it| !it.is_pinned) {
            let (is_pinned, id) = (self.random.bool(), self.fresh());
            self.state.0[register] = self.state.0[register].and_then(|it| match is_pinned {
                true => Some(Value { is_pinned, ..it }),
                false => it.points_at.is_none().then_some(Value { id, length: 0, ..it }),
            });
        }
        self.state.forget_dangling();
        self.state.clone()
    }
}
