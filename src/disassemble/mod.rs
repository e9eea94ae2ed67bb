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
use self::printer::Printer;
use crate::bytecode::{self, Decoded, FormatError, Image, Kind};
use crate::ir::Module;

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

/// Disassembles a module's file.
///
/// # Errors
///
/// If the bytes are no module, or a truncated or corrupt one.
pub fn disassemble(bytes: &[u8]) -> Result<Disassembly, FormatError> {
    let Decoded { image, mut module } = Decoded::read(bytes)?;
    let outline = Outline::settle(&mut module, image.kind);
    let print_batch = |items: &[Item]| {
        let mut printer = Printer::new(&module);
        printer.reserve(items);
        items.iter().for_each(|item| printer.body(item));
        printer
    };
    let print = || {
        let mut head = Printer::new(&module);
        head.preamble(&image);
        head.finish(match outline.items.len() {
            ..=BATCH => vec![print_batch(&outline.items)],
            _ => outline.items.par_chunks(BATCH).map(print_batch).collect(),
        })
    };
    let verify = || first_difference(bytes, &module, &outline, &image);
    let ((pieces, mut caveats), difference) =
        if bytes.len() < PARALLEL_BYTES { (print(), verify()) } else { rayon::join(print, verify) };
    caveats.extend(difference);
    if bytes.len() >= PARALLEL_BYTES {
        // Freeing it body by body takes a while, which the caller can spend on writing the text.
        rayon::spawn(move || drop(module));
    }
    Ok(Disassembly { pieces, kind: image.kind, caveats })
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
