//! One row of the instruction table, put into English. Prose is Markdown.

use serde::Serialize;

use super::Example;
use super::prose::{first_sentence, list, sentences};
use crate::isa::Kinds;
use crate::isa::{DefaultSet, Form, Omitted, Op, Param, Role, Row, Support, Yields};
use crate::lower::{CHANGED_MEANINGS, OLD_SPELLINGS, is_newer_than_2017};

/// What the reference says of one instruction.
#[derive(Debug, Serialize)]
pub struct Entry {
    /// The instruction.
    #[serde(skip)]
    pub op: Op,
    /// Its name in source.
    pub mnemonic: &'static str,
    /// The byte that encodes it, unless it was removed.
    pub opcode: Option<u8>,
    /// `implemented`, `reserved` or `removed`.
    pub status: &'static str,
    /// The form to write.
    pub syntax: String,
    /// What it does.
    pub description: &'static str,
    /// Its operands, in order.
    pub operands: Vec<OperandEntry>,
    /// What it stores in its target.
    pub result: Option<Outcome>,
    /// What the analyser concludes from it, as sentences.
    pub infers: Vec<String>,
    /// What it can throw although its operands have the right types.
    pub throws: Vec<Raised>,
    /// Its mnemonics in 2017, if it existed.
    pub mnemonics_2017: Vec<&'static str>,
    /// How it was written in 2017, and what differed.
    pub in_2017: String,
    /// A program that uses it.
    pub example: Example,
}

/// What the reference says of one operand.
#[derive(Debug, Serialize)]
pub struct OperandEntry {
    /// Its name in the syntax.
    pub name: &'static str,
    /// What may be written in its place.
    pub form: &'static str,
    /// What happens to it: `read`, `consumed`, `written` and so on.
    pub role: &'static str,
    /// The types that a register here may hold. Empty if no value is taken from one.
    pub types: Vec<String>,
    /// The form and the types together.
    pub accepts: String,
    /// The sigils that a register here may have.
    pub access: Vec<&'static str>,
    /// What stands for it when it is left out.
    pub default: Option<String>,
    /// The operand whose set it takes when it names none. Otherwise that is `local`.
    pub set_of: Option<&'static str>,
}

/// What an instruction stores in its target.
#[derive(Debug, Serialize)]
pub struct Outcome {
    /// The types that it can have. Empty if they depend on the program.
    pub types: Vec<String>,
    /// The same in words.
    pub description: String,
}

/// An exception that an instruction can throw.
#[derive(Debug, Serialize)]
pub struct Raised {
    /// Its tag, unless that depends on the program.
    pub tag: Option<&'static str>,
    /// A sentence about it.
    pub description: String,
}

/// A mnemonic of 2017 that is now written otherwise.
#[derive(Debug, Serialize)]
pub struct Spelling {
    /// The old name.
    pub mnemonic: &'static str,
    /// The instructions that it can become, whose entries give its types.
    pub becomes: Vec<&'static str>,
    /// What it means.
    pub description: &'static str,
    /// A program that uses it.
    pub example: Example,
}

impl Entry {
    pub(super) fn new(op: Op, example: Example) -> Self {
        let row = op.row();
        let own = row.throws.map(|throws| Raised {
            tag: Some(throws.tag.name()),
            description: format!("`{}` when {}.", throws.tag.name(), throws.when),
        });
        let relayed = row.relays.map(|what| Raised { tag: None, description: what.into() });
        let renamed = OLD_SPELLINGS.iter().filter(|old| old.becomes.contains(&op));
        let kept = (!is_newer_than_2017(op)).then_some(row.mnemonic);
        Self {
            op,
            mnemonic: row.mnemonic,
            opcode: op.opcode(),
            status: match row.support {
                Support::Implemented => "implemented",
                Support::Reserved => "reserved",
                Support::Removed => "removed",
            },
            syntax: row.to_string(),
            description: row.prose,
            operands: row.params.iter().map(|param| OperandEntry::new(row, param)).collect(),
            result: outcome(row),
            infers: conclusions(row),
            throws: own.into_iter().chain(relayed).collect(),
            mnemonics_2017: kept.into_iter().chain(renamed.map(|old| old.mnemonic)).collect(),
            in_2017: in_2017(op),
            example,
        }
    }

    /// Why the instruction cannot be assembled, if it cannot.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        match self.op.row().support {
            Support::Implemented => None,
            Support::Reserved => Some(
                "No kernel implements this opcode, so the assembler refuses it. The example shows \
                 what to write instead.",
            ),
            Support::Removed => Some(
                "Removed after 2017: a file that uses it can be checked but not assembled. The \
                 example shows what to write instead.",
            ),
        }
    }

    /// The first sentence of the description.
    pub(super) fn summary(&self) -> &'static str {
        first_sentence(self.description)
    }

    /// What every layout lists under the operands, each with its label.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let omitted = self.operands.iter().filter_map(|operand| {
            Some(format!("`{}` defaults to {}.", operand.name, operand.default.as_ref()?))
        });
        let borrowers = self.operands.iter().filter(|operand| operand.set_of.is_some());
        let borrowers: Vec<_> = borrowers.map(|operand| format!("`{}`", operand.name)).collect();
        let sets = self.operands.iter().find_map(|operand| operand.set_of).map(|first| {
            format!("The register set of {} defaults to that of `{first}`.", list(&borrowers))
        });
        let result = self.result.as_ref().map_or("none", |result| &result.description);
        let throws = self.throws.iter().map(|raised| &raised.description);

        let mut facts = vec![
            ("Result", result.into()),
            ("Defaults", sentences(omitted.chain(sets), "")),
            ("Infers", sentences(&self.infers, "Nothing.")),
            ("Throws", sentences(throws, "Nothing of its own.")),
            ("In 2017", self.in_2017.clone()),
        ];
        facts.retain(|(_, text)| !text.is_empty());
        facts
    }
}

impl OperandEntry {
    fn new(row: &Row, param: &Param) -> Self {
        let is_register = param.form.takes_register();
        let sigils = [("%", true), ("@", param.modes.indirect), ("*", param.modes.pointer)];
        let (form, types) = (param.form.description(), param.accepts);
        Self {
            name: param.name,
            form,
            role: match param.role {
                Role::Immediate => "literal",
                Role::Write => "written",
                Role::Read => "read",
                Role::Mutate => "changed in place",
                Role::Consume => "consumed",
                Role::Store => "consumed or copied",
                Role::Probe => "may be empty",
            },
            types: type_names(types),
            accepts: match param.form {
                _ if types.is_none() => form.into(),
                Form::Register => types.to_string(),
                Form::RegisterOrVoid => format!("{types}, or `void`"),
                _ => format!("{form} that holds {}", a_value_of(types)),
            },
            access: sigils.iter().filter(|(_, on)| is_register && *on).map(|(s, _)| *s).collect(),
            default: match (param.omitted, param.form) {
                (Omitted::Required, _) => None,
                (Omitted::Void, _) => Some("`void`".into()),
                (Omitted::Zero, Form::String | Form::TextOrRegister) => Some("`\"\"`".into()),
                (Omitted::Zero, Form::Count | Form::Register) => Some("`%0`".into()),
                (Omitted::Zero, _) => Some("0".into()),
                (Omitted::Infinity, _) => Some("`infinity`".into()),
                (Omitted::Next, _) => Some("the next instruction".into()),
                (Omitted::First, _) => Some(format!("`{}`", row.params[0].name)),
                (Omitted::SameAsSlot, _) => Some("the local register of the slot's number".into()),
            },
            set_of: (param.default_set == DefaultSet::OfFirst).then(|| row.params[0].name),
        }
    }
}

/// The types that an instruction can make, or none if they depend on the program.
pub(super) fn made_by(row: &Row) -> Kinds {
    match row.yields {
        Yields::Nothing | Yields::Varies(_) => Kinds::NONE,
        Yields::Value(kinds) => kinds,
        Yields::LikeLeft => row.params[1].accepts,
        Yields::PointerTo(_) => Kinds::POINTER,
    }
}

fn type_names(kinds: Kinds) -> Vec<String> {
    kinds.iter().map(|kind| kind.to_string()).collect()
}

/// `an integer`, `bits` or `any value`.
fn a_value_of(kinds: Kinds) -> String {
    let name = kinds.to_string();
    match kinds {
        Kinds::ANY => "any value".into(),
        Kinds::BITS => name,
        _ if name.starts_with(['a', 'e', 'i', 'o', 'I']) => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

fn outcome(row: &Row) -> Option<Outcome> {
    let kinds = made_by(row);
    let description = match row.yields {
        Yields::Nothing => return None,
        Yields::Value(_) => a_value_of(kinds),
        Yields::LikeLeft if kinds == Kinds::BITS => {
            format!("bits of the width of `{}`", row.params[1].name)
        }
        Yields::LikeLeft => {
            format!("{} of the type of `{}`", a_value_of(kinds), row.params[1].name)
        }
        Yields::PointerTo(what) => format!("a pointer to {what}"),
        Yields::Varies(what) => what.into(),
    };
    Some(Outcome { types: type_names(kinds), description })
}

fn conclusions(row: &Row) -> Vec<String> {
    let mut conclusions = Vec::new();
    let narrowed: Vec<_> = row
        .params
        .iter()
        .filter(|param| ![Kinds::NONE, Kinds::ANY].contains(&param.accepts))
        .collect();
    for alike in narrowed.chunk_by(|a, b| a.accepts == b.accepts) {
        let names: Vec<_> = alike.iter().map(|param| format!("`{}`", param.name)).collect();
        let value = a_value_of(alike[0].accepts);
        conclusions.push(match alike {
            [only] if only.form != Form::Register => {
                format!("A register in {} holds {value}.", names[0])
            }
            [_] => format!("{} holds {value}.", names[0]),
            _ => format!("{} each hold {value}.", list(&names)),
        });
    }
    if let Some(Outcome { description, .. }) = outcome(row) {
        conclusions.push(format!("`{}` then holds {description}.", row.params[0].name));
    }
    // A consumed operand that may be left out is the start of a range.
    conclusions.extend(row.params.iter().filter_map(|param| match (param.role, param.omitted) {
        (Role::Consume, Omitted::Zero) => Some("The packed registers are left empty.".into()),
        (Role::Consume, _) => Some(format!("`{}` is left empty.", param.name)),
        (Role::Store, _) => Some(format!("`{}` is left empty, unless it has `*`.", param.name)),
        _ => None,
    }));
    conclusions.extend(row.concludes.map(String::from));
    conclusions
}

fn in_2017(op: Op) -> String {
    let kept = match op.row().support {
        _ if is_newer_than_2017(op) => None,
        Support::Removed => Some("As above; it has no counterpart today."),
        _ => Some("Spelt the same."),
    };
    let renamed = OLD_SPELLINGS.iter().filter(|old| old.becomes.contains(&op));
    let changed = CHANGED_MEANINGS.iter().filter(|(ops, _)| ops.contains(&op));
    let all = kept.into_iter().chain(renamed.map(|old| old.meaning));
    sentences(all.chain(changed.map(|(_, meaning)| *meaning)), "Did not exist.")
}
