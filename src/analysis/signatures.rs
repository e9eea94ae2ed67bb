//! The signatures that calls can go by: those that comments declare, and those inferred so far.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::symbol::Symbol;
use crate::types::Signature;

#[derive(Debug)]
pub struct Known<'t> {
    pub signature: Signature<'t>,
    pub is_declared: bool,
    /// Whether the function can change what its arguments point to.
    pub can_write: bool,
}

#[derive(Debug, Default)]
pub struct Signatures<'t>(RefCell<FxHashMap<Symbol, Rc<Known<'t>>>>);

impl<'t> Signatures<'t> {
    pub fn insert(&self, function: Symbol, known: Known<'t>) {
        self.0.borrow_mut().insert(function, Rc::new(known));
    }

    #[inline]
    pub fn get(&self, function: Symbol) -> Option<Rc<Known<'t>>> {
        self.0.borrow().get(&function).cloned()
    }

    #[inline]
    pub fn declared(&self, function: Symbol) -> Option<Rc<Known<'t>>> {
        self.get(function).filter(|known| known.is_declared)
    }
}
