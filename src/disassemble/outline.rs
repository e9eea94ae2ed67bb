//! Which directive opens each body, so that the assembler puts it back in its place.
//!
//! A module does not say which functions were closures, or which came from a linked library. But
//! the assembler lays out blocks, functions, closures, the entry function and then libraries, and
//! it gives `allocate_registers` to a function that lacks it, so both must be worked out.

use crate::bytecode::Kind;
use crate::ir::{BodyId, BodyKind, Declaration, Declared, ENTRY_NAME, Module, Operand, Set};
use crate::isa::Op;
use crate::source::Span;
use crate::symbol::Symbol;

/// How to open one body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub id: BodyId,
    pub kind: BodyKind,
    /// Whether it needs `[[linked]]` to keep its place.
    pub is_linked: bool,
    /// Whether it needs `[[no_sa]]` to stay without `allocate_registers`.
    pub is_exempt: bool,
    /// Whether nothing can keep it without one.
    pub gains_allocation: bool,
}

impl Item {
    /// A function without attributes.
    pub fn function(id: BodyId) -> Self {
        Self {
            id,
            kind: BodyKind::Function,
            is_linked: false,
            is_exempt: false,
            gains_allocation: false,
        }
    }
}

#[derive(Debug)]
pub(super) struct Outline {
    /// Every body but the entry function, in the order of their code.
    pub items: Vec<Item>,
    pub entry: Option<BodyId>,
    pub main: Option<Symbol>,
}

/// How other bodies name one.
#[derive(Clone, Copy, Default)]
struct Uses {
    as_closure: bool,
    otherwise: bool,
}

impl Outline {
    /// Works out the outline, and gives `module` the kinds and attributes that its source will.
    pub fn settle(module: &mut Module, kind: Kind) -> Self {
        let entry = module.find(ENTRY_NAME).filter(|_| kind == Kind::Executable);
        let mains: Vec<_> = module.mains().map(|id| module[id].name).collect();
        let main = entry.and(mains.first().copied()).filter(|_| mains.len() == 1);
        let uses = uses(module);
        let is_block = |id: BodyId| module[id].kind == BodyKind::Block;
        let allocates = |id: BodyId| module[id].code.has(Op::AllocateRegisters);
        let has_locals = |id: BodyId| {
            let mut registers = module[id].code.operands().iter().filter_map(|it| it.register());
            registers.any(|register| register.set == Set::Local)
        };
        let seems_function = |id: BodyId| {
            let Uses { as_closure, otherwise } = uses[id.index()];
            !as_closure && (allocates(id) || (otherwise && !has_locals(id)))
        };

        // A library's own code ends, as far as anyone can tell, at a block that follows a function.
        let mut after_blocks = module.body_ids().skip_while(|&id| is_block(id));
        let first_linked = after_blocks.find(|&id| is_block(id) || Some(id) == entry);
        let is_linked = |id| first_linked.is_some_and(|first| id >= first);
        let last_function =
            module.body_ids().rfind(|&id| !is_linked(id) && !is_block(id) && seems_function(id));

        let item = |id: BodyId| {
            let kind = match () {
                () if is_block(id) => BodyKind::Block,
                () if seems_function(id) || Some(id) <= last_function => BodyKind::Function,
                () => BodyKind::Closure,
            };
            let Uses { as_closure, otherwise } = uses[id.index()];
            let is_bare =
                kind == BodyKind::Function && !allocates(id) && (otherwise || !as_closure);
            Item {
                id,
                kind,
                is_linked: is_linked(id),
                is_exempt: is_bare,
                gains_allocation: is_bare && has_locals(id),
            }
        };
        let items: Vec<_> = module.body_ids().filter(|&id| Some(id) != entry).map(item).collect();
        for item in &items {
            module.set_kind(item.id, item.kind);
            if item.is_linked {
                let (name, kind) = (module[item.id].name, Declared::LinkedBody);
                module.declarations.push(Declaration { name, kind, span: Span::default() });
            }
        }
        Self { items, entry, main }
    }
}

fn uses(module: &Module) -> Vec<Uses> {
    let mut uses = vec![Uses::default(); module.bodies().len()];
    for instruction in module.bodies().iter().flat_map(|body| body.code.iter()) {
        if let Some(&Operand::Name(name)) = instruction.operands.last()
            && let Some(used) = module.definition(name)
        {
            match instruction.op {
                Op::Closure => uses[used.index()].as_closure = true,
                _ => uses[used.index()].otherwise = true,
            }
        }
    }
    uses
}
