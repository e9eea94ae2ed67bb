//! From a module's file to a source that assembles to the same bytes.
//!
//! Some modules have no such source: the reference writes names and literals that the language
//! cannot spell. They are printed all the same, with a [caveat](Disassembly::caveats) for each kind
//! of difference.

mod outline;
mod printer;

use indexmap::IndexSet;
use rayon::prelude::*;

use self::outline::{Item, Outline};
pub use self::printer::HEADING;
use self::printer::Printer;
use crate::bytecode::{self, Decoded, FormatError, Image, Kind};
use crate::diagnostic::closest;
use crate::ir::{ENTRY_NAME, Module};

/// Bodies are printed in parallel, in batches of this many.
const BATCH: usize = 256;
/// A smaller module is not worth waking another thread for.
const PARALLEL_BYTES: usize = 64 << 10;

/// A module as assembly.
#[derive(Clone, Debug)]
pub struct Disassembly {
    /// The source, in the pieces in which it was printed.
    pub pieces: Vec<String>,
    /// Whether to assemble it as an executable or as a library.
    pub kind: Kind,
    /// Why the source will not give the same bytes again. Usually empty.
    pub caveats: Vec<String>,
}

impl Disassembly {
    /// The whole source.
    pub fn text(&self) -> String {
        self.pieces.concat()
    }
}

/// What to show of a module. The default is all that it takes to assemble it again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    /// The one function or block to show.
    pub only: Option<&'a str>,
    /// Whether to list the size and offset of each body first, as comments.
    pub sizes: bool,
    /// Whether to show an executable's entry function last, as comments.
    pub entry: bool,
}

/// Why a part of a module cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes are no module, or a truncated or corrupt one.
    #[error(transparent)]
    Damaged(#[from] FormatError),
    /// The module has no such function or block.
    #[error("it has no `{name}`{}", meant.iter().map(|it| format!("; did you mean `{it}`?")).collect::<String>())]
    NoSuchBody {
        /// The name that was asked for.
        name: String,
        /// A similar one that it has.
        meant: Option<String>,
    },
}

/// Disassembles a module's file.
///
/// # Errors
///
/// If the bytes are no module, or a truncated or corrupt one.
pub fn disassemble(bytes: &[u8]) -> Result<Disassembly, FormatError> {
    Ok(print(bytes, Decoded::read(bytes)?, Selection::default()))
}

/// Disassembles more or less of a module's file than [`disassemble`] does.
///
/// # Errors
///
/// If the module is damaged, or lacks the body that is asked for.
pub fn disassemble_part(bytes: &[u8], selection: Selection<'_>) -> Result<Disassembly, Error> {
    let decoded = Decoded::read(bytes)?;
    let module = &decoded.module;
    if let Some(name) = selection.only.filter(|name| module.find(name).is_none()) {
        let meant = closest(name, module.body_ids().map(|id| module.name_of(id)));
        return Err(Error::NoSuchBody { name: name.into(), meant: meant.map(String::from) });
    }
    Ok(print(bytes, decoded, selection))
}

fn print(
    bytes: &[u8],
    Decoded { image, mut module }: Decoded,
    selection: Selection<'_>,
) -> Disassembly {
    let mut outline = Outline::settle(&mut module, image.kind);
    let only = selection.only.and_then(|name| module.find(name));
    outline.items.retain(|item| only.is_none_or(|id| id == item.id));
    let entry = outline.entry.filter(|&id| only.map_or(selection.entry, |only| only == id));
    let print_batch = |items: &[Item]| {
        let mut printer = Printer::new(&module);
        printer.reserve(items);
        items.iter().for_each(|item| printer.body(item));
        printer
    };
    let print = || {
        let mut head = Printer::new(&module);
        head.heading(&image, selection.sizes);
        if only.is_none() {
            head.declarations(&image);
        }
        head.finish(match outline.items.len() {
            ..=BATCH => vec![print_batch(&outline.items)],
            _ => outline.items.par_chunks(BATCH).map(print_batch).collect(),
        })
    };
    let verify = || only.is_none().then(|| first_difference(bytes, &module, &outline, &image))?;
    let ((mut pieces, mut caveats), difference) =
        if bytes.len() < PARALLEL_BYTES { (print(), verify()) } else { rayon::join(print, verify) };
    caveats.extend(difference);
    if let Some(id) = entry {
        // The assembler generates it, so it must not be in the source.
        let text = print_batch(&[Item::function(id)]).finish(Vec::new()).0.concat();
        let text = text.replacen(&format!("\"{ENTRY_NAME}\""), ENTRY_NAME, 1);
        pieces.extend(
            text.lines().map(|line| format!("{}{line}\n", if line.is_empty() { "" } else { "; " })),
        );
    }
    if bytes.len() >= PARALLEL_BYTES {
        // Freeing it body by body takes a while, which the caller can spend on writing the text.
        rayon::spawn(move || drop(module));
    }
    Disassembly { pieces, kind: image.kind, caveats }
}

/// Encodes the bodies as the assembler would, to learn whether the file is laid out as it lays out.
fn first_difference(
    bytes: &[u8],
    module: &Module,
    outline: &Outline,
    image: &Image,
) -> Option<String> {
    let mut again = bytecode::encode(module, outline.main, |id| Some(id) != outline.entry);
    let imports: IndexSet<_> = image.dynamic_imports.iter().collect();
    again.dynamic_imports = imports.into_iter().cloned().collect();
    if bytes.strip_suffix(&again.code[..]) == Some(&again.header()) {
        return None;
    }
    let again = again.to_bytes();
    if again == image.to_bytes() && image.kind == Kind::Library {
        return Some("the library's jump table is incomplete, and will be made whole".into());
    }
    let offset = bytes.iter().zip(&again).take_while(|(old, new)| old == new).count();
    Some(format!("from byte {offset}, the file is not what the assembler writes for this code"))
}
