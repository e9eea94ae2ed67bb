//! The one form that the analyser checks, the encoder emits and the machine runs.
//!
//! Nothing here knows how an instruction was spelt: names, brackets, defaults and the 2017
//! spelling are gone, and jumps are instruction indexes.

mod body;
pub mod escape;
mod operand;
mod uses;

use std::collections::BTreeMap;
use std::ops::Index;

pub use self::body::{Body, BodyKind, BrokenLine, Code, Instruction, Origin, arity};
pub use self::operand::{
    Access, Float, GLOBAL_REGISTERS, MIN_CLOSURE_REGISTERS, Operand, Register, STATIC_REGISTERS,
    Set,
};
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};

/// The names that an executable's main function may have, by arity.
pub const MAIN_NAMES: [&str; 3] = ["main/0", "main/1", "main/2"];

/// The generated function at which an executable starts.
pub const ENTRY_NAME: &str = "__entry";

/// The position of a body in its [`Module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u32);

impl BodyId {
    /// The position, as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A name that a directive declares.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// The name.
    pub name: Symbol,
    /// What the directive says of it.
    pub kind: Declared,
    /// Where it was written.
    pub span: Span,
}

/// The directives that declare a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    /// `.signature:`
    Function,
    /// `.bsignature:`
    Block,
    /// `.import: [[static]]`
    StaticImport,
    /// `.import: [[dynamic]]`
    DynamicImport,
    /// `[[linked]]` on a body, which then follows the entry function, as a library's bodies do.
    LinkedBody,
    /// `[[linked]]` on a dynamic import, which then keeps its place, as a library's imports do.
    LinkedImport,
    /// A `.signature:` in the description of an imported native module, which provides it.
    NativeFunction,
}

/// A comment that declares a type: `; viua: spec ...` or `; viua: type ...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// The function, closure or signature that a `spec` stands above. A `type` has none.
    pub function: Option<Symbol>,
    /// The text after the word `spec` or `type`.
    pub span: Span,
}

/// Bodies, and the strings and declarations that they share.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Every name and literal.
    pub symbols: Symbols,
    /// The `.info:` entries, with escapes decoded.
    pub metadata: BTreeMap<String, String>,
    /// Signatures and imports, in source order.
    pub declarations: Vec<Declaration>,
    /// The declared types, in source order.
    pub annotations: Vec<Annotation>,
    /// Whether any jump target is still an [`Operand::Offset`].
    pub has_offset_targets: bool,
    bodies: Vec<Body>,
    /// The first body of each name, by symbol.
    definitions: Vec<Option<BodyId>>,
}

impl Module {
    /// Every body, in the order in which they ended in the source.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The identifier of every body.
    pub fn body_ids(&self) -> impl DoubleEndedIterator<Item = BodyId> + use<> {
        (0..self.bodies.len() as u32).map(BodyId)
    }

    /// A body's instructions, to rewrite.
    pub fn code_mut(&mut self, id: BodyId) -> &mut Code {
        &mut self.bodies[id.index()].code
    }

    /// Keeps the analyser away from a body that turned out to be faulty.
    pub fn mark_broken(&mut self, id: BodyId) {
        self.bodies[id.index()].origin = Origin::Broken;
    }

    /// Corrects the kind of a decoded body, which a module does not record.
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) {
        self.bodies[id.index()].kind = kind;
    }

    /// A body's name.
    pub fn name_of(&self, id: BodyId) -> &str {
        &self.symbols[self[id].name]
    }

    /// The body with this name. Functions and blocks share one namespace.
    pub fn definition(&self, name: Symbol) -> Option<BodyId> {
        self.definitions.get(name.index()).copied().flatten()
    }

    /// The body with this name.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.definition(self.symbols.get(name)?)
    }

    /// The bodies that have the name of a main function.
    pub fn mains(&self) -> impl Iterator<Item = BodyId> {
        MAIN_NAMES.iter().filter_map(|name| self.find(name))
    }

    /// The declarations of one kind, in source order.
    pub fn declared(&self, kind: Declared) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |declaration| declaration.kind == kind)
    }

    /// For each body, whether it is marked `[[linked]]`.
    pub fn linked_bodies(&self) -> Vec<bool> {
        let mut linked = vec![false; self.bodies.len()];
        let marked = self.declared(Declared::LinkedBody);
        marked
            .filter_map(|body| self.definition(body.name))
            .for_each(|id| linked[id.index()] = true);
        linked
    }

    /// Makes room for this many more bodies, and for their names.
    pub fn reserve(&mut self, bodies: usize) {
        self.bodies.reserve(bodies);
        self.symbols.reserve(bodies);
    }

    /// Adds a body. If its name is taken, the earlier body keeps it.
    pub fn push(&mut self, body: Body) -> BodyId {
        let id = BodyId(self.bodies.len() as u32);
        if self.definitions.len() <= body.name.index() {
            self.definitions.resize(self.symbols.count(), None);
        }
        self.definitions[body.name.index()].get_or_insert(id);
        self.bodies.push(body);
        id
    }

    /// Moves every span to a source that starts `base` bytes later.
    pub fn shift(&mut self, base: u32) {
        let shift = |span: &mut Span| *span = span.shifted(base);
        for Body { name_span, span, code, .. } in &mut self.bodies {
            [name_span, span].into_iter().for_each(shift);
            code.spans_mut().for_each(shift);
        }
        self.declarations.iter_mut().for_each(|declaration| shift(&mut declaration.span));
        self.annotations.iter_mut().for_each(|annotation| shift(&mut annotation.span));
    }

    /// Appends another module's bodies, declarations and metadata. The first of equal keys wins.
    pub fn absorb(&mut self, mut other: Self) {
        self.has_offset_targets |= other.has_offset_targets;
        let renamed = self.symbols.absorb(other.symbols);
        for symbol in
            symbols_mut(&mut other.bodies, &mut other.declarations, &mut other.annotations)
        {
            *symbol = renamed[symbol.index()];
        }
        other.bodies.into_iter().for_each(|body| _ = self.push(body));
        self.declarations.append(&mut other.declarations);
        self.annotations.append(&mut other.annotations);
        for (key, value) in other.metadata {
            self.metadata.entry(key).or_insert(value);
        }
    }

    /// A module of only these bodies, in ascending order, with the declarations that bear on them.
    #[must_use]
    pub fn subset(&self, kept: &[BodyId]) -> Self {
        let is_kept = |name| self.definition(name).is_none_or(|id| kept.binary_search(&id).is_ok());
        let annotations = self.annotations.iter().filter(|it| it.function.is_none_or(is_kept));
        let mut subset = Self {
            declarations: self.declared(Declared::NativeFunction).copied().collect(),
            annotations: annotations.copied().collect(),
            ..Self::default()
        };
        let mut bodies: Vec<_> = kept.iter().map(|&id| self[id].clone()).collect();
        for symbol in symbols_mut(&mut bodies, &mut subset.declarations, &mut subset.annotations) {
            *symbol = subset.symbols.intern(&self.symbols[*symbol]);
        }
        bodies.into_iter().for_each(|body| _ = subset.push(body));
        subset
    }
}

/// Every symbol that the parts of a module hold, to rewrite.
fn symbols_mut<'a>(
    bodies: &'a mut [Body],
    declarations: &'a mut [Declaration],
    annotations: &'a mut [Annotation],
) -> impl Iterator<Item = &'a mut Symbol> {
    let in_bodies = bodies.iter_mut().flat_map(|Body { name, code, .. }| {
        let operands = code.operands_mut().iter_mut().filter_map(|operand| match operand {
            Operand::Literal(symbol) | Operand::Name(symbol) => Some(symbol),
            _ => None,
        });
        std::iter::once(name).chain(operands)
    });
    let declared = declarations.iter_mut().map(|declaration| &mut declaration.name);
    in_bodies.chain(declared).chain(annotations.iter_mut().filter_map(|it| it.function.as_mut()))
}

impl Index<BodyId> for Module {
    type Output = Body;

    fn index(&self, id: BodyId) -> &Body {
        &self.bodies[id.index()]
    }
}
