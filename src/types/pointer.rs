//! Pointers, and the steps that lead from a value to one within it.
//!
//! A step is a type. A constant atom leads to that field, and a constant integer to that element or
//! closure register. Any other step is *weak*: it leads to one of several places.

use super::{Contents, Head, Node, Parts, Type, Types};
use crate::isa::Kinds;
use crate::limits;

/// Where a pointer leads. The numbers mean nothing to this module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Into the value that an abstract state keeps under this number.
    Root(u32),
    /// Nowhere, since the instruction with this number destroyed the value or took the pointer
    /// to another process.
    Expired { by: u32, is_foreign: bool },
    /// To a value that the abstract state does not hold.
    Unknown,
}

/// A view of a pointer.
#[derive(Clone, Copy, Debug)]
pub struct Pointer<'t> {
    pub target: Target,
    /// The steps from the root.
    pub path: &'t [Type<'t>],
    /// What is known of the target where the path cannot say, or else [`Type::NEVER`].
    pub view: Type<'t>,
}

impl<'t> Pointer<'t> {
    /// The step to some element.
    pub const SOME_ELEMENT: Type<'t> = Type::Any(Kinds::INTEGER);
    /// The step to some field.
    pub const SOME_FIELD: Type<'t> = Type::Any(Kinds::ATOM);
    /// Any number of steps, as a cursor takes through a list or tree.
    pub const SOMEWHERE: Type<'t> = Type::ANY;
    /// The step to an exception's value.
    pub const PAYLOAD: Type<'t> = Type::Integer(1);
}

impl<'t> Type<'t> {
    #[inline]
    pub fn pointer(self) -> Option<Pointer<'t>> {
        match self {
            Self::Node(&Node {
                head: Head::Pointer(target),
                parts: &[view, ref path @ ..],
                ..
            }) => Some(Pointer { target, path, view }),
            _ => None,
        }
    }
}

impl<'t> Types<'t> {
    pub fn pointer(&self, target: Target, path: &[Type<'t>], view: Type<'t>) -> Type<'t> {
        // A value that points into itself would double with each view of it. The place says enough.
        let contents = view.contents();
        let is_runaway = matches!(target, Target::Root(_))
            && contents.has(Contents::VIEW)
            && contents.weight > limits::NESTED_VIEW_WEIGHT;
        let mut parts = Parts::new();
        parts.push(if is_runaway { Type::NEVER } else { view });
        parts.extend_from_slice(path);
        self.node(Head::Pointer(target), &parts)
    }

    /// A pointer to a value of this type, in no known place.
    pub fn pointer_to(&self, view: Type<'t>) -> Type<'t> {
        self.pointer(Target::Unknown, &[], view)
    }

    pub fn expired(&self, by: u32, is_foreign: bool) -> Type<'t> {
        self.pointer(Target::Expired { by, is_foreign }, &[], Type::NEVER)
    }
}

/// The path that leads wherever either of these does.
pub(super) fn join_paths<'t>(a: &[Type<'t>], b: &[Type<'t>]) -> Parts<'t> {
    let steps = a.iter().zip(b);
    if are_alike(a, b) {
        return steps.map(|(&a, &b)| if a == b { a } else { Type::Any(a.kinds()) }).collect();
    }
    let common = steps.take_while(|&(a, b)| a == b && *a != Pointer::SOMEWHERE);
    common.map(|(&step, _)| step).chain([Pointer::SOMEWHERE]).collect()
}

/// Whether one path leads wherever another does.
pub(super) fn covers_path<'t>(large: &[Type<'t>], small: &[Type<'t>]) -> bool {
    let steps = || large.iter().zip(small);
    match large {
        _ if are_alike(large, small) => steps().all(|(a, b)| a == b || matches!(a, Type::Any(_))),
        [common @ .., Pointer::SOMEWHERE] => small.starts_with(common),
        _ => false,
    }
}

fn are_alike(a: &[Type<'_>], b: &[Type<'_>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.kinds() == b.kinds())
}
