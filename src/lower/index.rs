//! Each definition and use of a name, for an editor. Assembling records none of this.

use super::brackets::Word;
use super::items::Lowerer;
use super::names::is_name;
use crate::ir::BodyKind;
use crate::source::Span;

/// What a name stands for, and where it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// A function or closure, in any file.
    Function,
    /// A block, in any file.
    Block,
    /// A module.
    Module,
    /// A block that is defined in place, in the body whose name stands here.
    NestedBlock(Span),
    /// A mark of the body whose name stands here.
    Mark(Span),
    /// A register name of the outermost body whose name stands here.
    Register(Span),
}

/// What a mention does with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Gives it a meaning.
    Definition,
    /// Says that another module defines it.
    Declaration,
    /// Refers to it.
    Reference,
}

/// One place where a name is written.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// The name, without any sigil or quotes.
    pub span: Span,
    /// What it stands for.
    pub namespace: Namespace,
    /// What is done with it.
    pub usage: Usage,
    /// The register's number, where a register name is defined.
    pub register: Option<u16>,
}

/// A function, closure or block as it was written.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Its full name.
    pub name: String,
    /// Which of the three it is.
    pub kind: BodyKind,
    /// Where its name was written.
    pub name_span: Span,
    /// From its opening directive to its `.end`.
    pub span: Span,
}

/// The names of one source.
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In source order.
    pub mentions: Vec<Mention>,
    /// In source order, so a nested block follows its owner.
    pub bodies: Vec<Definition>,
}

impl Index {
    pub(super) fn sort(&mut self) {
        // The register that a bracket stands for is lowered twice; its definition comes first.
        self.mentions.sort_by_key(|mention| mention.span);
        self.mentions.dedup_by_key(|mention| mention.span);
        self.bodies.sort_by_key(|body| body.span.start);
    }
}

impl Lowerer<'_> {
    /// Records a word, if an index is wanted and the word is a name.
    #[inline(always)]
    pub fn mention(&mut self, word: &Word<'_>, namespace: Namespace, usage: Usage) {
        if let Some(index) = &mut self.out.index
            && is_name(word)
            // The full name of a nested block stands for its definition, and is not written.
            && word.text.len() <= word.span.range().len()
        {
            let is_named =
                matches!(namespace, Namespace::Register(_)) && usage == Usage::Definition;
            let register = is_named.then(|| self.registers.get(word.text)).flatten();
            index.mentions.push(Mention { span: word.name_span(), namespace, usage, register });
        }
    }
}
