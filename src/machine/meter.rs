//! Counts the memory that a running program uses.

use std::cell::Cell;
use std::rc::Rc;

use super::MAX_MEMORY;

#[derive(Clone, Debug, Default)]
pub(super) struct Meter(Rc<Cell<usize>>);

impl Meter {
    #[inline(always)]
    pub fn add(&self, bytes: usize) {
        self.0.set(self.0.get() + bytes);
    }

    #[inline(always)]
    pub fn subtract(&self, bytes: usize) {
        self.0.set(self.0.get() - bytes);
    }

    /// Counts some bytes until the result is dropped.
    pub fn hold(&self, bytes: usize) -> Charge {
        self.add(bytes);
        Charge { meter: self.clone(), bytes }
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.0.get() > MAX_MEMORY
    }
}

/// Some bytes, counted until it is dropped. Kept beside a buffer that several values share, it makes
/// the buffer count only once.
#[derive(Debug)]
pub(super) struct Charge {
    meter: Meter,
    bytes: usize,
}

impl Charge {
    pub fn set(&mut self, bytes: usize) {
        self.meter.add(bytes);
        self.meter.subtract(std::mem::replace(&mut self.bytes, bytes));
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.meter.subtract(self.bytes);
    }
}
