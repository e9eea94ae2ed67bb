//! What the analyser believes, in a form for people.

use super::program::Program;
use super::run::Run;
use super::state::PROCESS;
use super::summary::Summary;
use super::transfer::static_key;
use crate::ir::{Access, BodyId, Origin, Register, Set};
use crate::isa::{Control, MAX_OPERANDS, Role};
use crate::source::Span;
use crate::symbol::Symbol;
use crate::types::{Key, Kinds, MAX_DEPTH, Type};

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

/// Sorts notes, and joins those from several runs of one instruction in a loop or a shared block.
pub(super) fn merge_notes(notes: &mut Vec<TypeNote>) {
    notes.sort_by_key(|note| note.span.start);
    notes.dedup_by(|later, first| {
        let is_same = (later.span, later.register) == (first.span, first.register);
        if is_same {
            first.ty = first.ty.join(&later.ty);
        }
        is_same
    });
}

/// What each operand's register holds.
pub(super) type OperandTypes = [Option<Type>; MAX_OPERANDS];

impl Run<'_, '_> {
    /// What a register holds, without using it.
    fn peek(&self, Register { set, index, .. }: Register) -> Option<Type> {
        let slots = match set {
            Set::Local => &self.layout.locals,
            Set::Parameters => &self.layout.parameters,
            Set::Arguments => &self.layout.arguments,
            Set::Static => {
                return Some(
                    self.state
                        .get(PROCESS)
                        .ty
                        .part(static_key(self.entry.manner.statics_of, index)),
                );
            }
            Set::Global => return Some(self.state.get(PROCESS).ty.part(Key(index.into()))),
        };
        slots.clone().nth(index.into()).map(|slot| self.state.get(slot).ty.clone())
    }

    /// What the registers that the instruction only reads hold.
    pub(super) fn operand_types(&self) -> OperandTypes {
        let mut read = self
            .at
            .instruction
            .described()
            .map(|(param, operand)| operand.register().filter(|_| param.role == Role::Read));
        std::array::from_fn(|_| self.peek(read.next()??))
    }

    /// Notes the registers that the instruction wrote, or of which it inferred more.
    pub(super) fn note_types(&mut self, before: OperandTypes) {
        let instruction = self.at.instruction;
        if !self.is_live
            || instruction.span.is_empty()
            || instruction.row().control != Control::Next
        {
            return;
        }
        for (position, ((param, operand), before)) in
            instruction.described().zip(before).enumerate()
        {
            let Some(register) =
                operand.register().filter(|register| register.access != Access::Indirect)
            else {
                continue;
            };
            let is_overwritten = position > 0
                && instruction.row().params[0].role == Role::Write
                && instruction.operands[0].register().is_some_and(|target| {
                    (target.set, target.index) == (register.set, register.index)
                });
            let is_changed = match param.role {
                Role::Write | Role::Mutate | Role::Read => true,
                Role::Probe => instruction.row().params[0].role == Role::Probe,
                _ => false,
            };
            let Some(ty) = (is_changed && !is_overwritten).then(|| self.peek(register)).flatten()
            else {
                continue;
            };
            if before.is_none_or(|before| before != ty && before.shape() != ty.shape()) {
                let ty = if ty.has_links() { self.state.describe(&ty, MAX_DEPTH) } else { ty };
                let note = TypeNote {
                    span: instruction.operand_spans[position],
                    register,
                    written: param.role != Role::Read,
                    ty: ty.abridged(&self.root.program.module.symbols),
                };
                self.root.notes.get_or_insert_default().push(note);
            }
        }
    }
}

impl Descriptions {
    pub(super) fn new(
        program: &Program<'_>,
        summaries: &[Option<Summary>],
        mut notes: Vec<TypeNote>,
    ) -> Self {
        let module = program.module;
        let described = module.body_ids().filter(|&id| module[id].origin == Origin::Source);
        let signatures = described
            .filter_map(|id| Some(signature(program, id, summaries[id.index()].as_ref()?)))
            .collect();

        merge_notes(&mut notes);
        Self { signatures, notes }
    }
}

fn signature(program: &Program<'_>, body: BodyId, summary: &Summary) -> Signature {
    let parameter = |index| {
        // A function that never returns shows what it needs only by its uses.
        let safe = Some(summary.demands.safe(index))
            .filter(|safe| !safe.is_none() && !safe.contains(Kinds::COPYABLE));
        let needs = summary
            .needs
            .get(index)
            .map_or_else(|| Type::of(safe.unwrap_or(Kinds::ANY)), |(needs, _)| needs.clone());
        match summary.demands.parts(index) {
            parts
                if needs.possible() == Kinds::VECTOR
                    && !needs.is_compound()
                    && !parts.is_none() =>
            {
                Type::vector(Type::of(parts), None)
            }
            _ => needs,
        }
    };
    let thrown = summary.throws.thrown.iter().filter_map(|exception| exception.tag);
    let mut throws: Vec<_> = thrown.chain(summary.throws.kernel.iter().map(Symbol::from)).collect();
    throws.sort_by_key(|&tag| &program.module.symbols[tag]);
    throws.dedup();
    let parameters = (0..program.arity(body).unwrap_or(0).into()).map(parameter).collect();
    Signature {
        body,
        parameters,
        result: summary.result.clone(),
        throws,
        throws_unknown: summary.throws.unknown,
    }
}
