//! Makes compound types and names, each once.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use bumpalo::Bump;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::fold::Change;
use super::{Contents, Head, Name, Node, Target, Type, VIEW_BIT, root_bit};
use crate::isa::Kinds;
use crate::limits;

/// The parts of a type that is being built.
pub type Parts<'t> = SmallVec<[Type<'t>; 12]>;

/// The interner. Types from different interners must not meet.
#[derive(Debug)]
pub struct Types<'t> {
    arena: &'t Bump,
    // With their hashes, so that growing a table need not visit each.
    nodes: RefCell<HashTable<(u64, &'t Node<'t>)>>,
    names: RefCell<HashTable<(u64, Name<'t>)>>,
    // Work on recursive types is dear, and each path through a loop asks for the same.
    pub(super) folds: Memo<(Type<'t>, Option<Change<'t>>), Type<'t>>,
    pub(super) unfoldings: Memo<Type<'t>, Type<'t>>,
    pub(super) inclusions: Memo<(Type<'t>, Type<'t>), bool>,
    pub(super) joins: Memo<(Type<'t>, Type<'t>, bool), Type<'t>>,
    pub(super) generalisations: Memo<Type<'t>, Type<'t>>,
    /// Calls in a loop select the same fields of a long record again and again.
    pub(super) selections: Memo<(Type<'t>, [Range<usize>; 2]), Type<'t>>,
    /// How many compounds have been made or compared, and not yet paid for.
    work: Cell<u64>,
}

/// The answers that a function has given.
#[derive(Debug)]
pub(super) struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).copied()
    }

    pub fn insert(&self, key: K, value: V) -> V {
        self.0.borrow_mut().insert(key, value);
        value
    }

    /// `compute` may use this memo too.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| self.insert(key, compute()))
    }
}

impl<'t> Types<'t> {
    pub fn new(arena: &'t Bump) -> Self {
        Self {
            arena,
            nodes: RefCell::default(),
            names: RefCell::default(),
            folds: Memo::new(),
            unfoldings: Memo::new(),
            inclusions: Memo::new(),
            joins: Memo::new(),
            generalisations: Memo::new(),
            selections: Memo::new(),
            work: Cell::new(0),
        }
    }

    #[inline]
    pub(super) fn count_work(&self) {
        self.work.update(|work| work + 1);
    }

    /// The work on large types since this was last asked, in steps of the analysis.
    #[inline]
    pub fn take_work(&self) -> u64 {
        self.work.take() / limits::COMPOUNDS_PER_STEP
    }

    /// Copies something to where it lives as long as the types do.
    pub fn keep<T: Copy>(&self, items: &[T]) -> &'t [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// Like [`Self::keep`], for two slices as one.
    pub fn keep_joined<T: Copy>(&self, first: &[T], second: &[T]) -> &'t [T] {
        let item = |at: usize| *first.get(at).unwrap_or_else(|| &second[at - first.len()]);
        self.arena.alloc_slice_fill_with(first.len() + second.len(), item)
    }

    /// Like [`Self::keep`], for items that have yet to be made.
    pub fn keep_all<T: Copy>(&self, items: impl ExactSizeIterator<Item = T>) -> &'t [T] {
        self.arena.alloc_slice_fill_iter(items)
    }

    pub fn name(&self, text: &str) -> Name<'t> {
        let hash = FxBuildHasher.hash_one(text);
        let mut names = self.names.borrow_mut();
        let entry = names.entry(hash, |it| it.0 == hash && it.1.text() == text, |it| it.0);
        let new = || (hash, Name(self.arena.alloc((hash, &*self.arena.alloc_str(text)))));
        entry.or_insert_with(new).get().1
    }

    pub fn atom(&self, text: &str) -> Type<'t> {
        Type::Atom(self.name(text))
    }

    pub fn exception(&self, tag: Type<'t>, value: Type<'t>) -> Type<'t> {
        self.node(Head::Exception, &[tag, value])
    }

    /// The compound with these parts, which must be in the order that its head requires.
    pub fn node(&self, head: Head, parts: &[Type<'t>]) -> Type<'t> {
        self.count_work();
        let hash = FxBuildHasher.hash_one((head, parts));
        let is_same = |&(known, node): &(u64, &Node<'t>)| {
            known == hash && node.head == head && node.parts == parts
        };
        let known = self.nodes.borrow().find(hash, is_same).map(|it| it.1);
        Type::Node(known.unwrap_or_else(|| self.new_node(head, parts, hash)))
    }

    #[inline(never)]
    fn new_node(&self, head: Head, parts: &[Type<'t>], hash: u64) -> &'t Node<'t> {
        let (kinds, contents) = (kinds_of(head, parts), contents_of(head, parts));
        let node = self.arena.alloc(Node { head, parts: self.keep(parts), hash, kinds, contents });
        self.nodes.borrow_mut().insert_unique(hash, (hash, node), |it| it.0);
        node
    }

    /// The type with `change` applied to each of its direct parts.
    pub fn map_parts(
        &self,
        ty: Type<'t>,
        mut change: impl FnMut(Type<'t>) -> Type<'t>,
    ) -> Type<'t> {
        let Type::Node(node) = ty else { return ty };
        let parts: Parts<'t> = node.parts.iter().map(|&part| change(part)).collect();
        match node.head {
            _ if *parts == *node.parts => ty,
            Head::Union => self.join_all(parts),
            head => self.node(head, &parts),
        }
    }
}

fn kinds_of(head: Head, parts: &[Type<'_>]) -> Kinds {
    match head {
        Head::Union | Head::Family => parts.iter().fold(Kinds::NONE, |all, it| all | it.kinds()),
        Head::Except(kinds) => kinds,
        Head::Text => Kinds::TEXT,
        Head::Vector => Kinds::VECTOR,
        Head::Struct => Kinds::STRUCT,
        Head::Closure(_) => Kinds::CLOSURE,
        Head::Exception => Kinds::EXCEPTION,
        Head::Pointer(_) => Kinds::POINTER,
        Head::Shared(_) => Kinds::ANY,
        Head::Callback => Kinds::CALLABLE,
        Head::Child => Kinds::PID,
        Head::Folded(member) => parts[0].parts()[usize::from(member)].kinds(),
    }
}

fn contents_of(head: Head, parts: &[Type<'_>]) -> Contents {
    let mut all = Contents { weight: 1, ..Contents::default() };
    for part in parts.iter().map(|part| part.contents()) {
        all.roots |= part.roots;
        all.symbols |= part.symbols;
        all.flags |= part.flags;
        all.weight = all.weight.saturating_add(part.weight);
        all.depth = all.depth.max(part.depth);
    }
    match head {
        Head::Union | Head::Except(_) | Head::Text | Head::Family => {}
        Head::Vector | Head::Struct | Head::Closure(_) | Head::Callback | Head::Child => {
            all.depth = all.depth.saturating_add(1);
        }
        Head::Exception => {
            all.depth = all.depth.saturating_add(1);
            all.flags |= Contents::UNCOPYABLE;
        }
        Head::Folded(_) => {
            all.depth = 1;
            all.flags &= !Contents::MEMBER;
        }
        Head::Pointer(target) | Head::Shared(target) => {
            all.flags &= !Contents::UNCOPYABLE;
            all.flags |= if parts.is_empty() { Contents::SHARED } else { Contents::POINTER };
            let has_view = parts.first().is_some_and(|view| !view.is_never());
            if has_view {
                all.flags |= Contents::VIEW;
                all.depth = all.depth.saturating_add(1);
            }
            match target {
                Target::Root(root) => {
                    all.roots |= root_bit(root) | (VIEW_BIT * u64::from(has_view))
                }
                Target::Expired { .. } => all.flags |= Contents::EXPIRED,
                Target::Unknown => {}
            }
        }
    }
    all
}
