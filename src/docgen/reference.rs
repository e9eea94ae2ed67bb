//! The whole instruction reference: chapters, old spellings, directives, native modules and the
//! index by type.

use serde::Serialize;

use super::entry::made_by;
use super::prose::slug;
use super::{Directive, Entry, NativeFunction, NativeModule, Spelling, examples};
use crate::isa::Kinds;
use crate::isa::{Op, Row, Support, Yields};
use crate::lower::OLD_SPELLINGS;

/// How to read an entry, in Markdown.
pub(super) const GUIDE: &str = include_str!("templates/guide.md");

/// The instruction reference.
#[derive(Debug, Serialize)]
pub struct Reference {
    /// Every instruction, chapter by chapter.
    pub instructions: Vec<Entry>,
    /// The instructions, by topic.
    pub chapters: Vec<Chapter>,
    /// The mnemonics of 2017 that are now written otherwise.
    pub spellings_2017: Vec<Spelling>,
    /// What makes and takes each type, and lastly `any`.
    pub types: Vec<TypeEntry>,
    /// The directives, and `iota`.
    pub directives: Vec<Directive>,
    /// The native modules of the standard library.
    pub native_modules: Vec<NativeModule>,
}

/// The instructions on one topic.
#[derive(Debug, Serialize)]
pub struct Chapter {
    /// A name for links.
    pub id: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// Its instructions.
    pub mnemonics: Vec<&'static str>,
}

/// The instructions that make and take one type. Reserved opcodes are left out.
#[derive(Debug, Serialize)]
pub struct TypeEntry {
    /// The type.
    pub name: String,
    /// The instructions whose result has it.
    pub made_by: Vec<&'static str>,
    /// The instructions with an operand that asks for it.
    pub taken_by: Vec<&'static str>,
}

impl Default for Reference {
    fn default() -> Self {
        let (mut instructions, mut chapters) = (Vec::new(), Vec::new());
        for &(id, title, file) in examples::CHAPTERS {
            let start = instructions.len();
            instructions.extend(examples::parse(file).filter_map(|(mnemonic, example)| {
                Some(Entry::new(Op::from_mnemonic(mnemonic)?, example))
            }));
            let mnemonics = instructions[start..].iter().map(|entry| entry.mnemonic).collect();
            chapters.push(Chapter { id, title, mnemonics });
        }
        let spellings = examples::parse(examples::SPELLINGS).filter_map(|(mnemonic, example)| {
            let old = OLD_SPELLINGS.iter().find(|old| old.mnemonic == mnemonic)?;
            let becomes = old.becomes.iter().map(|op| op.mnemonic()).collect();
            Some(Spelling { mnemonic: old.mnemonic, becomes, description: old.meaning, example })
        });
        Self {
            instructions,
            chapters,
            spellings_2017: spellings.collect(),
            types: types(),
            directives: Directive::all(),
            native_modules: NativeModule::all(),
        }
    }
}

impl Reference {
    /// The entry of an instruction.
    pub fn entry(&self, mnemonic: &str) -> Option<&Entry> {
        self.instructions.iter().find(|entry| entry.mnemonic == mnemonic)
    }

    /// Every native function of the standard library.
    pub fn native_functions(&self) -> impl Iterator<Item = &NativeFunction> {
        self.native_modules.iter().flat_map(|module| &module.functions)
    }

    /// The entries of a chapter.
    pub fn entries<'a>(&'a self, chapter: &'a Chapter) -> impl Iterator<Item = &'a Entry> {
        chapter.mnemonics.iter().filter_map(|mnemonic| self.entry(mnemonic))
    }
}

impl TypeEntry {
    /// A name for links.
    pub(super) fn id(&self) -> String {
        slug(&self.name)
    }
}

fn types() -> Vec<TypeEntry> {
    let those = |test: &dyn Fn(&Row) -> bool| {
        let rows = Op::ALL.iter().map(|op| op.row());
        let rows = rows.filter(|row| row.support != Support::Reserved && test(row));
        rows.map(|row| row.mnemonic).collect()
    };
    let is_general = |accepts: Kinds| accepts.contains(Kinds::COPYABLE);
    let particular = Kinds::ANY.iter().map(|kind| TypeEntry {
        name: kind.to_string(),
        made_by: those(&|row| made_by(row).contains(kind)),
        taken_by: those(&|row| {
            row.params
                .iter()
                .any(|param| param.accepts.contains(kind) && !is_general(param.accepts))
        }),
    });
    let general = TypeEntry {
        name: Kinds::ANY.to_string(),
        made_by: those(&|row| matches!(row.yields, Yields::Varies(_))),
        taken_by: those(&|row| row.params.iter().any(|param| is_general(param.accepts))),
    };
    particular.chain([general]).collect()
}
