//! Interned names and literals.

use std::ops::Index;
use std::sync::LazyLock;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::isa::Tag;

/// A string of a [`Symbols`] table. Equal strings have equal symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// The atoms `function`, `exception` and `parameters`, which follow the tags in every table.
    pub const DEATH_MESSAGE_FIELDS: [Self; 3] = {
        let first = Tag::ALL.len() as u32;
        [Self(first), Self(first + 1), Self(first + 2)]
    };

    /// The symbol's position in its table.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The inverse of [`Self::index`].
    pub(crate) fn from_index(index: u32) -> Self {
        Self(index)
    }
}

/// Every table starts with the kernel's tags, so they need no lookup.
impl From<Tag> for Symbol {
    fn from(tag: Tag) -> Self {
        Self(tag as u32)
    }
}

/// The strings that come first in every table. They are shared, because a run makes a table for
/// each of its files.
static PREDEFINED: LazyLock<IndexSet<&str, FxBuildHasher>> = LazyLock::new(|| {
    let tags = Tag::ALL.iter().map(|tag| tag.name());
    tags.chain(["function", "exception", "parameters"]).collect()
});

const PREDEFINED_COUNT: usize = Tag::ALL.len() + Symbol::DEATH_MESSAGE_FIELDS.len();

/// The strings of one module.
#[derive(Clone, Debug, Default)]
pub struct Symbols(IndexSet<Box<str>, FxBuildHasher>);

impl Symbols {
    /// The symbol of `text`, added if it is new.
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.get(text).unwrap_or_else(|| self.insert(text.into()))
    }

    /// The symbol of `text`, if it has one.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        let own = self.0.get_index_of(text).map(|index| PREDEFINED_COUNT + index);
        own.or_else(|| PREDEFINED.get_index_of(text)).map(|index| Symbol(index as u32))
    }

    /// How many symbols there are.
    pub fn count(&self) -> usize {
        PREDEFINED_COUNT + self.0.len()
    }

    /// Makes room for this many more strings.
    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    /// Adds another table's strings, and returns their new symbols by old index.
    pub fn absorb(&mut self, other: Self) -> Vec<Symbol> {
        let predefined = (0..PREDEFINED_COUNT as u32).map(Symbol);
        predefined.chain(other.0.into_iter().map(|text| self.insert(text))).collect()
    }

    /// `text` must not be predefined.
    fn insert(&mut self, text: Box<str>) -> Symbol {
        Symbol((PREDEFINED_COUNT + self.0.insert_full(text).0) as u32)
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(PREDEFINED_COUNT) {
            Some(own) => &self.0[own],
            None => PREDEFINED[symbol.index()],
        }
    }
}
