//! What the analyser believes, in a form for people.

use crate::ir::{BodyId, Register};
use crate::source::Span;
use crate::symbol::Symbol;
use crate::types::Type;

/// What a function takes, gives and throws.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The function or closure.
    pub body: BodyId,
    /// What each argument must be for the function to finish.
    pub parameters: Vec<Type>,
    /// What it returns: `nothing` for a procedure, `never` if it cannot return.
    pub result: Type,
    /// The tags that it can throw when its arguments fit.
    pub throws: Vec<Symbol>,
    /// Whether it can also throw tags that are not known.
    pub throws_unknown: bool,
}

/// The type of a register just after an instruction wrote it or inferred more about it.
#[derive(Clone, Debug)]
pub struct TypeNote {
    /// The operand that names the register.
    pub span: Span,
    /// The register.
    pub register: Register,
    /// Whether the instruction wrote it, rather than refined it.
    pub written: bool,
    /// Its type.
    pub ty: Type,
}

/// What the analyser believes of the bodies of a source.
#[derive(Clone, Debug, Default)]
pub struct Descriptions {
    /// One for each function and closure that was analysed, in body order.
    pub signatures: Vec<Signature>,
    /// In source order.
    pub notes: Vec<TypeNote>,
}
