//! Which names are valid, and the names that `.name:` gives to registers.

use rustc_hash::FxHashMap;

use super::Result;
use super::brackets::{Word, WordKind};
use crate::diagnostic::{Finding, Rule, Suggester};
use crate::ir::{Declared, Module};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
struct Naming {
    /// `None` if the `.name:` was faulty, so that its uses are not reported too.
    index: Option<u16>,
    span: Span,
    body: Span,
}

/// The register names of one outermost body.
#[derive(Debug, Default)]
pub(super) struct RegisterNames<'s> {
    /// Where that body's name stands.
    pub owner: Span,
    names: FxHashMap<&'s str, Naming>,
}

impl<'s> RegisterNames<'s> {
    /// Forgets every name, for the outermost body whose name stands at `owner`.
    pub fn start(&mut self, owner: Span) {
        self.owner = owner;
        recycle(&mut self.names);
    }

    /// Lowers `.name: INDEX NAME` in the body whose name stands at `body`.
    pub fn define(
        &mut self,
        body: Span,
        index: &Word<'s>,
        name: &Word<'s>,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        check_plain("register", name)?;
        let index = number(index).unwrap_or_else(|| {
            let message = format!("`{}` is not a register number", index.text);
            Err(Finding::new(Rule::InvalidOperand, index.span, message).into())
        });
        let defined = index.as_ref().ok().copied();
        let first = *self.names.entry(name.text).or_insert(Naming {
            index: defined,
            span: name.span,
            body,
        });
        let index = index?;
        let repeated = |rule, message| {
            Finding::new(rule, name.span, message).related(first.span, "first given here")
        };
        match first.index {
            Some(first) if first != index => Err(repeated(
                Rule::DuplicateDefinition,
                format!("`{}` already names register {first}", name.text),
            )
            .into()),
            // A nested block may well repeat the names of its owner.
            Some(_) if first.span != name.span && first.body == body => {
                findings.push(repeated(
                    Rule::RedundantDeclaration,
                    format!("`{}` already names this register", name.text),
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The index that a word gives as a number or a name.
    #[inline(always)]
    pub fn index(&self, word: &Word<'_>, suggester: &mut Suggester) -> Result<u16> {
        if let Some(number) = number(word) {
            return number;
        }
        match self.names.get(word.text) {
            Some(naming) => Ok(naming.index.unwrap_or(0)),
            None => Err(self.undefined(word, suggester)),
        }
    }

    /// The index that has this name.
    pub fn get(&self, name: &str) -> Option<u16> {
        self.names.get(name)?.index
    }

    /// The index that a word gives, or that of the name that was probably meant.
    pub fn intended_index(&self, word: &Word<'_>, suggester: &mut Suggester) -> Option<u16> {
        number(word).map_or_else(
            || {
                let mut closest = || suggester.closest(word.text, self.names.keys().copied());
                self.get(word.text).or_else(|| self.get(closest()?))
            },
            Result::ok,
        )
    }

    #[cold]
    fn undefined(&self, word: &Word<'_>, suggester: &mut Suggester) -> Box<Finding> {
        Finding::new(
            Rule::UndefinedName,
            word.span,
            format!("no register is named `{}`", word.text),
        )
        .help(format!("name one first, as in `.name: iota {}`", word.text))
        .suggest(suggester.closest(word.text, self.names.keys().copied()))
        .into()
    }
}

/// The register index that a word gives as a number, or `None` if it is a name.
#[inline(always)]
fn number(word: &Word<'_>) -> Option<Result<u16>> {
    let index = match (word.counted, word.text.as_bytes()) {
        (Some(counted), _) => u16::try_from(counted).ok(),
        (None, &[digit @ b'0'..=b'9']) => Some(u16::from(digit - b'0')),
        (None, _) if starts_like_number(word.text) => word.text.parse().ok(),
        (None, _) => return None,
    };
    Some(index.ok_or_else(|| not_an_index(word)))
}

#[cold]
fn not_an_index(word: &Word<'_>) -> Box<Finding> {
    let message = format!("`{}` is not a number from 0 to {}", word.text, u16::MAX);
    Finding::new(Rule::InvalidLiteral, word.span, message).into()
}

fn starts_like_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9' | b'-' | b'+', ..])
}

/// Whether a word cannot be read as a number.
pub(super) fn is_name(word: &Word<'_>) -> bool {
    word.counted.is_none() && !starts_like_number(word.text)
}

/// Empties a map. A large one is replaced, because clearing takes time in its capacity.
pub(super) fn recycle<K, V>(map: &mut FxHashMap<K, V>) {
    if map.capacity() > 256 { *map = FxHashMap::default() } else { map.clear() }
}

fn invalid(what: &str, text: &str, span: Span, help: &str) -> Result<()> {
    Err(Finding::new(Rule::InvalidName, span, format!("`{text}` is not a valid {what} name"))
        .help(help)
        .into())
}

/// Checks that the name of a register or mark cannot be read as a number.
pub(super) fn check_plain(what: &str, name: &Word<'_>) -> Result<()> {
    if name.kind == WordKind::Bare && is_name(name) {
        return Ok(());
    }
    invalid(
        what,
        name.text,
        name.span,
        "use a bare word other than `iota` that does not start like a number",
    )
}

pub(super) fn check_block(name: &Word<'_>) -> Result<()> {
    check_plain("block", name)
}

pub(super) fn check_function(name: &Word<'_>) -> Result<()> {
    let is_arity = |digits: &str| {
        digits.is_empty() || (!digits.starts_with('+') && digits.parse::<u16>().is_ok())
    };
    if split_at_byte(name.text, b'/').is_some_and(|(path, arity)| is_path(path) && is_arity(arity))
    {
        return Ok(());
    }
    invalid(
        "function",
        name.text,
        name.span,
        "write the name, a slash and the number of parameters, as in `list::sum/1`",
    )
}

pub(super) fn check_module(name: &str, span: Span) -> Result<()> {
    if is_path(name) {
        return Ok(());
    }
    invalid("module", name, span, "separate its parts with `::`, as in `std::vector`")
}

/// Whether `text` is identifiers joined by `::`.
fn is_path(text: &str) -> bool {
    let is_identifier = |part: &str| {
        part.starts_with(|first: char| !first.is_numeric())
            && (part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                || part.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    let mut rest = text;
    while let Some((part, after)) = split_at_byte(rest, b':') {
        match after.strip_prefix(':') {
            Some(after) if is_identifier(part) => rest = after,
            _ => return false,
        }
    }
    is_identifier(rest)
}

/// Like `split_once`, whose set-up costs more than searching a short name does.
fn split_at_byte(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// Reports bodies that share a name, and signatures for names that the file defines.
pub(super) fn check_duplicates(module: &mut Module, findings: &mut Vec<Finding>) {
    for id in module.body_ids() {
        if let Some(first) = module.definition(module[id].name).filter(|&first| first != id) {
            let message = format!("`{}` is defined twice", module.name_of(id));
            let finding = Finding::new(Rule::DuplicateDefinition, module[id].name_span, message);
            findings.push(finding.related(module[first].name_span, "first defined here"));
            module.mark_broken(id);
        }
    }
    let linked = module.linked_bodies();
    for signature in module.declared(Declared::Function).chain(module.declared(Declared::Block)) {
        if let Some(id) = module.definition(signature.name).filter(|id| !linked[id.index()]) {
            let message = format!(
                "`{}` needs no signature, because this file defines it",
                module.name_of(id)
            );
            findings.push(
                Finding::new(Rule::RedundantDeclaration, signature.span, message)
                    .related(module[id].name_span, "defined here"),
            );
        }
    }
}
