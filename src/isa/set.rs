//! Sets of operations.

use super::Op;

/// One bit for each operation.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpSet([u64; Op::ALL.len().div_ceil(64)]);

impl OpSet {
    /// Whether `op` is a member.
    #[inline]
    pub fn contains(&self, op: Op) -> bool {
        self.0[op as usize / 64] >> (op as usize % 64) & 1 == 1
    }

    /// Makes `op` a member.
    #[inline]
    pub fn insert(&mut self, op: Op) {
        self.0[op as usize / 64] |= 1 << (op as usize % 64);
    }

    /// Adds the members of `other`.
    pub fn extend(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }
}
