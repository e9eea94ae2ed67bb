//! Whether the callers of a function catch what it throws.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Program, handlers_of};
use crate::ir::{BodyId, Operand};
use crate::isa::Op;
use crate::symbol::Symbol;

/// How many callers are looked at before we assume that one of the rest catches.
const MAX_CALLERS: usize = 512;

/// What can become of an exception, over all the chains of callers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospects {
    pub may_be_caught: bool,
    pub may_escape: bool,
}

pub(super) struct Callers<'p> {
    program: &'p Program<'p>,
    /// For each body, the body and index of each instruction that names it.
    uses: OnceCell<Vec<Vec<(BodyId, usize)>>>,
    known: FxHashMap<(BodyId, Symbol), Prospects>,
}

impl<'p> Callers<'p> {
    pub fn new(program: &'p Program<'p>) -> Self {
        Self { program, uses: OnceCell::new(), known: FxHashMap::default() }
    }

    /// The prospects of an exception that leaves `body`.
    pub fn prospects(&mut self, body: BodyId, tag: Symbol) -> Prospects {
        if !self.program.caught_tags.contains(&tag) {
            return Prospects { may_be_caught: false, may_escape: true };
        }
        let prospects =
            self.known.get(&(body, tag)).copied().unwrap_or_else(|| self.search(body, tag));
        *self.known.entry((body, tag)).or_insert(prospects)
    }

    fn search(&self, body: BodyId, tag: Symbol) -> Prospects {
        let module = self.program.module;
        let uses = self.uses.get_or_init(|| index_uses(self.program));
        let (mut prospects, mut looked_at) = (Prospects::default(), 0);
        let (mut pending, mut seen) = (vec![body], FxHashSet::from_iter([body]));
        while let Some(body) = pending.pop() {
            prospects.may_escape |= uses[body.index()].is_empty();
            for &(user, index) in &uses[body.index()] {
                looked_at += 1;
                let instruction = module[user].code.at(index);
                match instruction.op {
                    _ if looked_at > MAX_CALLERS => {
                        return Prospects { may_be_caught: true, ..prospects };
                    }
                    Op::Enter
                        if handlers_of(&module[user].code, index)
                            .is_none_or(|mut all| all.any(|(caught, _)| caught == tag)) =>
                    {
                        prospects.may_be_caught = true
                    }
                    Op::Process if instruction.operands[0] == Operand::Void => {
                        prospects.may_escape = true
                    }
                    Op::Watchdog => prospects.may_escape = true,
                    // Whoever calls the value, or joins the process, may do so under a handler.
                    Op::Function | Op::Closure | Op::Process => prospects.may_be_caught = true,
                    _ => pending.extend(seen.insert(user).then_some(user)),
                }
            }
        }
        prospects
    }
}

fn index_uses(program: &Program<'_>) -> Vec<Vec<(BodyId, usize)>> {
    let mut uses = vec![Vec::new(); program.module.bodies().len()];
    for user in program.module.body_ids() {
        for (index, instruction) in program.module[user].code.iter().enumerate() {
            if let Some(used) = program.named_by(instruction) {
                uses[used.index()].push((user, index));
            }
        }
    }
    uses
}
