//! Static and global registers. Nothing points into them, which the kernel would mishandle.

use std::ops::Range;

use super::Generator;
use super::state::Type;
use crate::analyser::features::Feature;

/// The globals that a process fills when it starts.
const EAGER: Range<usize> = 1..3;
/// The statics and globals that are filled on first use.
const LAZY: Range<usize> = 3..5;

impl Generator<'_> {
    pub(super) fn set_up_globals(&mut self) {
        if self.has(Feature::Globals) {
            EAGER
                .for_each(|index| self.put(&format!("%{index} global"), self.schema.stored[index]));
            self.scope.context.has_globals = true;
        }
    }

    pub(super) fn put(&mut self, place: &str, kind: Type) {
        self.obtain(11, kind);
        emit!(self, "move {place} %11 local");
    }

    fn use_stored(&mut self, place: &str, kind: Type) {
        match self.random.u32(..5) {
            0 => self.put(place, kind),
            1 => self.demand(place, kind),
            2 if kind == Type::Integer => emit!(self, "iinc {place}"),
            3 => {
                emit!(self, "move %12 local {place}");
                self.demand("%12", kind);
                emit!(self, "move {place} %12 local");
            }
            _ => emit!(self, "copy {} local {place}", self.result(kind)),
        }
    }

    pub(super) fn use_global(&mut self) -> Option<()> {
        let index = self.random.usize(EAGER);
        let (place, kind) = (format!("%{index} global"), self.schema.stored[index]);
        self.scope.context.has_globals.then(|| self.use_stored(&place, kind))
    }

    pub(super) fn use_lazily(&mut self, set: &str) -> Option<()> {
        let index = self.random.usize(LAZY);
        let (place, kind) = (format!("%{index} {set}"), self.schema.stored[index]);
        let test = |it: &mut Self, end| emit!(it, "isnull %1 local {place}\nif %1 +1 m{end}");
        self.when(test, |it| it.put(&place, kind));
        self.use_stored(&place, kind);
        if self.one_in(6) {
            emit!(self, "delete {place}");
        }
        Some(())
    }
}
