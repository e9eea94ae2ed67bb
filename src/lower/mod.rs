//! Lowering: from text to the [IR](crate::ir). Knows every spelling, and no type.
//!
//! Each statement is expanded into plain phrases, whose words are matched against the
//! instruction table. Then come the passes that need the whole file: the choice of
//! [dialect](Dialect), and any missing `allocate_registers`.

mod allocation;
mod body;
mod brackets;
mod dialect;
mod instruction;
mod items;
mod jumps;
mod legacy;
mod literals;
mod names;
mod spelling;

use rayon::prelude::*;

pub use self::dialect::{Dialect, OLD_SPELLINGS, OldSpelling, is_newer_than_2017, mnemonics};
use self::items::Fragment;
pub use self::legacy::CHANGED_MEANINGS;
pub use self::spelling::{is_valid_name, is_valid_text};
use crate::diagnostic::{Finding, Rule};
use crate::ir::Module;
use crate::source::{MAX_SOURCE_BYTES, Source, Span};

/// A file is lowered in pieces of about this size, in parallel.
const PIECE_BYTES: usize = 256 << 10;

/// Boxed, so that the results of hot functions stay small.
type Result<T> = std::result::Result<T, Box<Finding>>;

/// Lowers a source as far as it can, in the given dialect or the one that the text suggests.
///
/// Returns `None` if the file could not be read as text at all.
pub fn lower(
    source: &Source,
    dialect: Option<Dialect>,
    findings: &mut Vec<Finding>,
) -> Option<Module> {
    if let Some(refusal) = refusal(source) {
        findings.push(refusal);
        return None;
    }
    let Fragment { mut module, findings: found, evidence, .. } =
        lower_pieces(source.text(), PIECE_BYTES);
    findings.extend(found);
    literals::check_text_direction(source.text(), findings);
    names::check_duplicates(&mut module, findings);
    legacy::settle_dialect(&mut module, dialect, evidence, findings);
    allocation::supply_missing(&mut module, evidence.largest_frame_hint);
    Some(module)
}

fn refusal(source: &Source) -> Option<Finding> {
    if source.text().len() > MAX_SOURCE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_SOURCE_BYTES >> 20);
        return Some(Finding::new(Rule::LimitExceeded, Span::default(), message));
    }
    let finding =
        Finding::new(Rule::InvalidEncoding, source.encoding_fault()?, "this byte is not UTF-8");
    Some(finding.help("save the file as UTF-8; in a `string`, write other bytes as `\\xhh`"))
}

fn lower_pieces(text: &str, piece_bytes: usize) -> Fragment {
    let cuts = cuts(text, piece_bytes);
    if cuts.len() == 2 {
        return Fragment::lower(text, 0..text.len());
    }
    let pieces: Vec<_> =
        cuts.par_windows(2).map(|cut| Fragment::lower(text, cut[0]..cut[1])).collect();
    let mut whole = Fragment::default();
    whole.module.reserve(pieces.iter().map(|piece| piece.module.bodies().len()).sum());
    for (piece, cut) in pieces.into_iter().zip(cuts.windows(2)) {
        // A cut inside a multi-line literal shows as the piece before it running past it.
        let piece =
            if whole.end == cut[0] { piece } else { Fragment::lower(text, whole.end..cut[1]) };
        whole.append(piece);
    }
    whole
}

/// Offsets at which a function seems to start, and both ends of the text.
fn cuts(text: &str, piece_bytes: usize) -> Vec<usize> {
    let mut cuts = vec![0];
    let mut from = piece_bytes;
    while let Some(at) =
        text.as_bytes().get(from..).and_then(|rest| memchr::memmem::find(rest, b"\n.function:"))
    {
        cuts.push(from + at + 1);
        from += at + piece_bytes;
    }
    cuts.push(text.len());
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_a_file_anywhere_changes_nothing() {
        let function =
            |name: &str, line: &str| format!(".function: {name}/0\n{line}\nreturn\n.end\n");
        let text = [
            function("a", "text %1 \"one\n.function: fake/0\ntwo\""),
            function("b", "pritn %1"),
            ".function: unclosed/0\nnop\n".into(),
            "stray\n".into(),
            function("c", "atom %1 'x'"),
        ]
        .concat();
        let lowered = |piece_bytes| {
            let Fragment { module, findings, .. } = lower_pieces(&text, piece_bytes);
            (format!("{:?} {:?}", module.bodies(), module.symbols), findings)
        };
        let whole = lowered(text.len());
        assert_eq!(whole.1.len(), 3);
        for piece_bytes in 1..text.len() {
            assert_eq!(lowered(piece_bytes), whole, "pieces of {piece_bytes} bytes");
        }
    }
}
