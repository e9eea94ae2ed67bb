//! Lowering: from text to the [IR](crate::ir). Knows every spelling, and no type.
//!
//! Each statement is expanded into plain phrases, whose words are matched against the
//! instruction table. Then come the passes that need the whole file: the choice of
//! [dialect](Dialect), and any missing `allocate_registers`.

mod allocation;
mod body;
mod brackets;
mod broken;
mod dialect;
mod index;
mod instruction;
mod items;
mod jumps;
mod legacy;
mod literals;
mod names;
mod spelling;
mod surplus;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub use self::dialect::{
    Dialect, OLD_SPELLINGS, OldSpelling, is_newer_than_2017, mnemonics, operation,
};
pub use self::index::{Definition, Index, Mention, Namespace, Usage};
use self::items::Fragment;
pub use self::legacy::CHANGED_MEANINGS;
pub use self::spelling::{is_valid_local_name, is_valid_name, is_valid_text};
use crate::diagnostic::{Finding, Rule};
use crate::ir::Module;
use crate::source::{MAX_SOURCE_BYTES, Source, Span};
use crate::syntax;

/// Lowering gives up on a file with more errors than this.
pub const MAX_ERRORS: usize = 10_000;

/// A file is lowered in pieces of about this size, in parallel.
const PIECE_BYTES: usize = 256 << 10;

/// Boxed, so that the results of hot functions stay small.
type Result<T> = std::result::Result<T, Box<Finding>>;

/// Lowers a source as far as it can, in the given dialect or the one that the text suggests.
///
/// Returns `None` if nothing can be made of the file: it is not text, has a merge conflict, or is
/// past a limit.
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
    if found.iter().any(Finding::is_error) {
        // Both sides of a conflict were lowered, so the other findings mean little.
        let conflicts = syntax::merge_conflicts(source.text());
        if !conflicts.is_empty() {
            findings.extend(conflicts);
            return None;
        }
        let mut errors = found.iter().enumerate().filter(|(_, finding)| finding.is_error());
        if let Some((kept, next)) = errors.nth(MAX_ERRORS) {
            let message = format!("stopped here, after {MAX_ERRORS} errors");
            let last = Finding::new(Rule::LimitExceeded, next.span, message);
            findings.extend(found.into_iter().take(kept).chain([last]));
            return None;
        }
    }
    findings.extend(found);
    literals::check_text_direction(source.text(), findings);
    names::check_duplicates(&mut module, findings);
    legacy::settle_dialect(&mut module, dialect, evidence, findings);
    allocation::supply_missing(&mut module, evidence.largest_frame_hint);
    Some(module)
}

/// Where a source defines and uses its names, as far as its mistakes allow.
pub fn index(source: &Source) -> Index {
    if refusal(source).is_some() {
        return Index::default();
    }
    let (text, errors) = (source.text(), AtomicUsize::new(0));
    let recording = Fragment { index: Some(Index::default()), ..Fragment::default() };
    let mut index = recording.lower(text, 0..text.len(), &errors).index.unwrap_or_default();
    index.sort();
    index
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
    let in_one = || Fragment::default().lower(text, 0..text.len(), &AtomicUsize::new(0));
    if cuts.len() == 2 {
        return in_one();
    }
    let errors = AtomicUsize::new(0);
    let piece_at = |range| Fragment::default().lower(text, range, &errors);
    // The last goes first: it often holds a long main function, which would keep one thread late.
    let last_first = cuts.par_windows(2).rev().with_max_len(1);
    let pieces: Vec<_> = last_first.map(|cut| piece_at(cut[0]..cut[1])).collect();
    let mut whole = Fragment::default();
    whole.module.reserve(pieces.iter().map(|piece| piece.module.bodies().len()).sum());
    for (piece, cut) in pieces.into_iter().rev().zip(cuts.windows(2)) {
        // A cut inside a multi-line literal shows as the piece before it running past it.
        let piece = if whole.end == cut[0] { piece } else { piece_at(whole.end..cut[1]) };
        whole.append(piece);
    }
    // Which pieces were cut short depends on the threads, so their findings will not do.
    if errors.load(Ordering::Relaxed) > MAX_ERRORS { in_one() } else { whole }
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

    /// The broken lines of a function with this body, as their indexes and registers.
    fn broken_lines(body: &str) -> Vec<String> {
        let source = Source::new("a", format!(".function: f/0\n{body}\nreturn\n.end\n"));
        let module = lower(&source, None, &mut Vec::new()).unwrap();
        let body = &module.bodies()[0];
        assert_eq!(body.origin, crate::ir::Origin::Broken);
        let lines = body.broken_lines.iter().map(|line| {
            assert_eq!(body.code.at(line.index as usize).op, crate::isa::Op::Nop);
            let registers = line.registers.iter().map(|register| format!(" {register}"));
            format!("{}:{}", line.index, registers.collect::<String>())
        });
        lines.collect()
    }

    #[test]
    fn a_broken_line_lists_what_it_might_have_written() {
        // Each index counts the `allocate_registers` that is supplied.
        assert_eq!(broken_lines("ad %1 *2 static"), ["1: %1 local *2 static"]);
        assert_eq!(broken_lines(".name: 3 total\nizero %totl"), ["1: %3 local"]);
        assert_eq!(broken_lines("print (izero %1"), ["1: %1 local", "2: %1 local"]);
        assert_eq!(broken_lines("izero %4\nizero %"), ["2: %4 local"]);
        assert_eq!(broken_lines("jump +2\npritn (izero %1)"), ["3: %1 local"]);
    }

    #[test]
    fn a_body_whose_flow_is_unknown_has_no_broken_lines() {
        let bodies = [
            "pritn %1\njump nowhere",
            "retrun",
            "if %1",
            "done:",
            ".name: 1",
            "enter",
            "jump +2\nprint (izero %1",
            "alocate_registers %1",
        ];
        for body in bodies {
            assert_eq!(broken_lines(body), [""; 0], "{body}");
        }
    }

    #[test]
    fn lowering_gives_up_after_too_many_errors() {
        let text = ".function: f/0\n,\n,\nreturn\n.end\n".repeat(MAX_ERRORS);
        let mut findings = Vec::new();
        assert!(lower(&Source::new("a", text), None, &mut findings).is_none());
        assert_eq!(findings.len(), MAX_ERRORS + 1);
        assert_eq!(findings[MAX_ERRORS].rule, Rule::LimitExceeded);
    }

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
