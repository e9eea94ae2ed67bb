//! The types to show on each line.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::TypeNote;
use super::requirements::Requirements;
use crate::analysis::events::Notes;
use crate::analysis::passes::Passes;
use crate::ir::{Access, BodyId, Set};
use crate::isa::{Kinds, Role};
use crate::source::Span;
use crate::types::{Printer, Type};

pub struct NoteWriter<'a, 't> {
    passes: Passes<'a, 't>,
    /// What the runs from main stored.
    observed: &'a Notes<'t>,
    /// Each type's text and keys.
    printed: FxHashMap<Type<'t>, (Arc<str>, Arc<[String]>)>,
    notes: Vec<TypeNote>,
}

impl<'a, 't> NoteWriter<'a, 't> {
    pub fn new(passes: Passes<'a, 't>, observed: &'a Notes<'t>) -> Self {
        Self { passes, observed, printed: FxHashMap::default(), notes: Vec::new() }
    }

    /// Adds the notes of one function, which is analysed by itself.
    pub fn add(
        &mut self,
        function: BodyId,
        notes: &Notes<'t>,
        requirements: &mut Requirements<'_, 't>,
        printer: &mut Printer<'_, 't>,
    ) {
        let (program, types) = (self.passes.program, self.passes.types);
        let cfg = program.cfg(function);
        // For each local register, the instruction that last wrote it and how many have.
        let mut writes: Vec<(Option<Span>, u32)> = vec![(None, 0); cfg.layout.is_named.len()];
        let (mut reads, mut last_join) = (Vec::new(), Span::default());
        for node in cfg.node_ids() {
            let (site, instruction) = (cfg.site(node), cfg.instruction(program, node));
            if cfg.node(node).is_join {
                last_join = instruction.span;
            }
            for (position, (param, operand)) in
                instruction.described().enumerate().collect::<Vec<_>>().into_iter().rev()
            {
                let Some(register) = operand.register().filter(|it| it.access != Access::Indirect)
                else {
                    continue;
                };
                let local = writes
                    .get_mut(usize::from(register.index))
                    .filter(|_| register.set == Set::Local);
                let is_written = param.role == Role::Write;
                let last_write = local.and_then(|(span, count)| {
                    (*span, *count) = if is_written {
                        (Some(instruction.span), *count + 1)
                    } else {
                        (*span, *count)
                    };
                    *span
                });
                let (own, observed) = (
                    notes.types.get(&(site, position as u8)),
                    self.observed.types.get(&(site, position as u8)),
                );
                let Some(note) = own.or(observed).filter(|_| !instruction.span.is_empty()) else {
                    continue;
                };
                let ty = match (requirements.resolve(note.ty), observed) {
                    (ty, Some(observed)) if says_little(ty) && !observed.ty.is_never() => {
                        observed.ty
                    }
                    (ty, _) => ty,
                };
                let (ty, keys) = self.printed.entry(ty).or_insert_with(|| {
                    let target = ty
                        .variants()
                        .iter()
                        .flat_map(|it| it.pointer().map_or(*it, |it| it.view).variants().to_vec());
                    let fields = target
                        .filter_map(|it| types.unfold(it).record())
                        .flat_map(|record| record.fields());
                    let mut keys: Vec<_> = fields
                        .filter_map(|it| {
                            if let Type::Atom(key) = it.0 {
                                Some(key.text().to_owned())
                            } else {
                                None
                            }
                        })
                        .collect();
                    keys.sort();
                    keys.dedup();
                    (printer.short(ty).into(), keys.into())
                });
                let is_straight = last_write.is_some_and(|span| span.start >= last_join.start);
                reads.extend((!is_straight && last_write.is_some()).then_some(self.notes.len()));
                self.notes.push(TypeNote {
                    span: instruction.operand_spans[position],
                    register,
                    written: note.is_news && param.role != Role::Read,
                    is_news: note.is_news,
                    ty: ty.clone(),
                    keys: keys.clone(),
                    made_at: last_write,
                });
            }
        }
        // Past a place where paths meet, a value's maker is known only if it is the only one.
        for at in reads {
            let note = &mut self.notes[at];
            note.made_at = note.made_at.filter(|_| writes[usize::from(note.register.index)].1 == 1);
        }
    }

    pub fn finish(mut self) -> Vec<TypeNote> {
        self.notes.sort_by_key(|note| note.span.start);
        // A block that two functions enter is shown as the first has it.
        self.notes.dedup_by(|later, first| {
            (later.span, later.register, later.written)
                == (first.span, first.register, first.written)
        });
        self.notes
    }
}

/// Whether a type is `any`, or a container or a pointer with nothing known of what it holds.
fn says_little(ty: Type<'_>) -> bool {
    match (ty, ty.pointer(), ty.vector(), ty.record()) {
        (Type::Any(kinds), ..) => {
            kinds.intersects(Kinds::POINTER | Kinds::VECTOR | Kinds::STRUCT | Kinds::CALLABLE)
        }
        (_, Some(pointer), ..) => says_little(pointer.view),
        (_, _, Some(vector), _) => vector.items.is_empty() && says_little(vector.rest),
        (.., Some(record)) => record.fields().len() == 0 && !record.rest.is_empty(),
        _ => false,
    }
}
