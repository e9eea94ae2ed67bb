//! The type lattice. Knows nothing of instructions.

mod kinds;

pub use kinds::Kinds;

/// What is known of a register's contents.
#[derive(Clone, Debug)]
pub struct Type(Kinds);

impl Type {
    /// The type in English: `pointer to vector of text`.
    pub fn display<'a>(
        &'a self,
        _symbols: &'a crate::symbol::Symbols,
    ) -> impl std::fmt::Display + 'a {
        self.0
    }
}
