//! What the analyser believes, in a form for people: signatures, and the types on each line.
//!
//! Each function is analysed by itself, callees first, with a type variable for each parameter. Its
//! calls go by the signatures inferred so far. What its uses ask of the variables becomes the types
//! of its parameters, and what it returns is told in terms of them. Where that leaves a register
//! with no type, it gets the types that the runs from main gave it.

mod dump;
mod notes;
mod requirements;

use std::fmt;
use std::sync::Arc;

pub use self::dump::dump_states;
use self::notes::NoteWriter;
use self::requirements::Requirements;
use super::calls::{Follows, Plan, Solver};
use super::cfg::slot;
use super::domain::Outcome;
use super::events::{Detail, Notes};
use super::passes::Passes;
use super::roots;
use super::signatures::Known;
use super::transfer::{Cause, Ending};
use crate::ir::{BodyId, BodyKind, Register};
use crate::isa::Kinds;
use crate::limits::{self, Precision};
use crate::source::Span;
use crate::types::{self, Printer, Type};

/// What a function takes, gives and throws, in the notation of `spec/types.md`.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The function or closure.
    pub body: BodyId,
    /// What each argument must be.
    pub parameters: Vec<String>,
    /// What it returns: `nothing` for a procedure, `never` if it cannot return.
    pub result: String,
    /// The tags that it can throw when its arguments fit, sorted.
    pub throws: Vec<String>,
    /// Whether it can also throw tags that are not known.
    pub throws_unknown: bool,
    /// The whole of it, as it would follow `; viua: spec`.
    pub declaration: String,
}

/// A name that stands for a recursive or a long type.
#[derive(Clone, Debug, serde::Serialize)]
pub struct TypeDefinition {
    /// The name.
    pub name: String,
    /// The type, as it would follow `; viua: type NAME =`.
    pub definition: String,
}

impl fmt::Display for TypeDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "type {} = {}", self.name, self.definition)
    }
}

/// The type of a register at one operand.
#[derive(Clone, Debug)]
pub struct TypeNote {
    /// The operand that names the register.
    pub span: Span,
    /// The register.
    pub register: Register,
    /// Whether the instruction wrote it, rather than read it.
    pub written: bool,
    /// Whether the instruction wrote it or inferred more about it.
    pub is_news: bool,
    /// Its type.
    pub ty: Arc<str>,
    /// The keys of the struct that it holds or points to.
    pub keys: Arc<[String]>,
    /// The instruction that stored the value, if that is the same on every path.
    pub made_at: Option<Span>,
}

/// What the analyser believes of the bodies of a source.
#[derive(Clone, Debug, Default)]
pub struct Descriptions {
    /// One for each function and closure that was analysed, in body order.
    pub signatures: Vec<Signature>,
    /// In source order.
    pub notes: Vec<TypeNote>,
    /// The names that the signatures and the notes use.
    pub definitions: Vec<TypeDefinition>,
    /// The abstract states, if [`Depth::States`](super::Depth::States) asked for them.
    pub states: String,
}

impl Descriptions {
    /// The definitions that some types use, directly or through each other.
    pub fn definitions_in<'a>(
        &self,
        types: impl IntoIterator<Item = &'a str>,
    ) -> Vec<&TypeDefinition> {
        let mut used = vec![false; self.definitions.len()];
        let mut mark = |text: &str, pending: &mut Vec<usize>| {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            for word in words.filter(|word| word.starts_with(|c: char| c.is_ascii_uppercase())) {
                let found = self.definitions.binary_search_by(|it| it.name.as_str().cmp(word));
                pending.extend(found.ok().filter(|&at| !std::mem::replace(&mut used[at], true)));
            }
        };
        let (mut pending, mut next) = (Vec::new(), 0);
        if !self.definitions.is_empty() {
            types.into_iter().for_each(|text| mark(text, &mut pending));
        }
        while let Some(&at) = pending.get(next) {
            mark(&self.definitions[at].definition, &mut pending);
            next += 1;
        }
        pending.into_iter().map(|at| &self.definitions[at]).collect()
    }
}

/// A function's signature while its type variables are still those of the analysis.
struct Draft<'t> {
    function: BodyId,
    signature: types::Signature<'t>,
    notes: Notes<'t>,
}

pub fn describe<'t>(passes: Passes<'_, 't>, observed: &Notes<'t>, detail: Detail) -> Descriptions {
    let Passes { program, types, signatures, .. } = passes;
    let plan = Plan {
        precision: Precision::TYPES,
        follows: Follows::Predicates,
        notes: detail,
        keeps_states: false,
    };
    let (mut solver, mut descriptions) = (passes.solver(plan), Descriptions::default());
    let mut printer = Printer::new(types, &program.module.symbols);
    let mut writer = NoteWriter::new(passes, observed);
    for component in program.components.iter() {
        let is_function =
            |&id: &BodyId| program.module[id].kind != BodyKind::Block && program.is_analysable(id);
        let functions = component.iter().map(|&id| BodyId(id)).filter(is_function);
        let mut drafts: Vec<_> =
            functions.map(|function| Draft::new(passes, &mut solver, function)).collect();
        let is_recursive =
            component.len() > 1 || program.uses.successors(component[0]).contains(&component[0]);
        for round in 0..=limits::SIGNATURE_ROUNDS {
            let gives_up = round == limits::SIGNATURE_ROUNDS;
            let changed = drafts.iter_mut().map(|draft| draft.infer(passes, &mut solver, gives_up));
            if changed.filter(|&has_changed| has_changed).count() == 0 || !is_recursive {
                break;
            }
        }
        for Draft { function, signature, notes } in
            drafts.into_iter().filter(|it| program.is_source(it.function))
        {
            let name = program.module[function].name;
            let mut requirements =
                Requirements::new(types, &mut solver.shared.variables, &signature);
            let inferred = requirements.signature(&signature);
            let signature =
                signatures.declared(name).map_or(inferred, |known| known.signature.clone());
            printer.name_after(program.module.name_of(function));
            descriptions.signatures.push(Signature {
                body: function,
                parameters: signature.parameters.iter().map(|&it| printer.whole(it)).collect(),
                result: printer.whole(signature.result),
                throws: signature.throws.iter().map(|tag| tag.text().into()).collect(),
                throws_unknown: signature.throws_unknown,
                declaration: printer.signature(&signature),
            });
            writer.add(function, &notes, &mut requirements, &mut printer);
        }
    }
    descriptions.signatures.sort_by_key(|signature| signature.body);
    descriptions.notes = writer.finish();
    let definitions = printer.into_definitions().into_iter();
    descriptions.definitions = definitions
        .map(|(name, text)| TypeDefinition { name, definition: text.trim_end().into() })
        .collect();
    descriptions.definitions.sort_by(|a, b| a.name.cmp(&b.name));
    descriptions
}

impl<'t> Draft<'t> {
    /// A function that does not return, as far as is known yet.
    fn new(passes: Passes<'_, 't>, solver: &mut Solver<'_, 't>, function: BodyId) -> Self {
        let name = passes.program.module[function].name;
        let variable = |_| Type::Variable(solver.shared.variables.fresh(), Kinds::ANY);
        let parameters = (0..passes.program.arity(name).unwrap_or(0)).map(variable).collect();
        let signature = types::Signature {
            parameters,
            result: Type::NEVER,
            throws: Vec::new(),
            throws_unknown: false,
        };
        let draft = Self { function, signature, notes: Notes::default() };
        draft.publish(passes, solver, false);
        draft
    }

    /// Lets other functions go by the signature, and says whether it has changed.
    fn publish(
        &self,
        passes: Passes<'_, 't>,
        solver: &mut Solver<'_, 't>,
        can_write: bool,
    ) -> bool {
        let name = passes.program.module[self.function].name;
        let known = passes.signatures.get(name);
        if known.as_ref().is_some_and(|known| known.is_declared) {
            return false;
        }
        let signature =
            Requirements::new(passes.types, &mut solver.shared.variables, &self.signature)
                .signature(&self.signature);
        let has_changed = known.is_none_or(|known| known.signature != signature);
        passes.signatures.insert(name, Known { signature, is_declared: false, can_write });
        has_changed
    }

    /// Analyses the function once more, and says whether its signature has changed.
    fn infer(
        &mut self,
        passes: Passes<'_, 't>,
        solver: &mut Solver<'_, 't>,
        gives_up: bool,
    ) -> bool {
        let Passes { program, types, signatures, .. } = passes;
        let (name, known) = (
            program.module[self.function].name,
            signatures.get(program.module[self.function].name),
        );
        let (context, state) = match &known {
            Some(known) if known.is_declared => {
                roots::any_call(program, types, signatures, self.function)
            }
            _ => roots::call_with(
                program,
                types,
                self.function,
                program.arity(name).map(|_| &self.signature.parameters[..]),
            ),
        };
        if let Some(known) = known.as_ref().filter(|known| !known.is_declared) {
            signatures.insert(name, Known { signature: self.signature.clone(), ..**known });
        }
        let id = solver.solve(context, &state);
        if let Some(known) = known {
            signatures.insert(name, Known { signature: known.signature.clone(), ..*known });
        }

        let exits = solver.activations[id as usize].exits;
        let (old, mut result, mut can_write) = (self.signature.result, Type::NEVER, false);
        for exit in exits.iter().map(|exit| exit.map(Outcome::unpack)) {
            let value = exit.state.describe(types, exit.state[slot::HAND]);
            can_write |= exit.state.has_written_elsewhere();
            match (exit.ending, value.exception()) {
                (Ending::Return, _) => result = types.join(result, types.generalise(value)),
                (Ending::Halt | Ending::Throw(Cause::Fault), _) => {}
                (_, Some((Type::Atom(tag), _))) => self.signature.throws.push(tag),
                _ => self.signature.throws_unknown = true,
            }
        }
        if solver.activations[id as usize].is_cut_short {
            (result, can_write, self.signature.throws_unknown) = (Type::UNKNOWN, true, true);
        }
        self.signature.result = match types.includes(old, result) {
            true => old,
            false if gives_up => types.join_all(
                result.variants().iter().chain(old.variants()).map(|it| Type::Any(it.kinds())),
            ),
            false if old.is_never() => result,
            false => types.fold(types.widen(old, result)),
        };
        self.signature.throws.sort_by_key(|tag| tag.text());
        self.signature.throws.dedup();
        self.notes.types = std::mem::take(&mut solver.shared.notes.types);
        solver.shortfalls.clear();
        solver.forget();
        self.publish(passes, solver, can_write)
    }
}
