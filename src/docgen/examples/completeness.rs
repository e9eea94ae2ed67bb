//! Fails the build if an instruction has no example.

use super::{CHAPTERS, MARKER};
use crate::isa::Op;

const _: () = {
    let mut has_example = [false; Op::ALL.len()];
    let mut chapter = 0;
    while chapter < CHAPTERS.len() {
        let mut rest = CHAPTERS[chapter].2.as_bytes();
        while let [first, tail @ ..] = rest {
            if *first == b'='
                && let Some(heading) = strip_prefix(rest, MARKER)
                && let Some(op) = instruction_named_by(heading)
            {
                has_example[op as usize] = true;
            }
            rest = tail;
        }
        chapter += 1;
    }
    let mut index = 0;
    while index < Op::ALL.len() {
        if !has_example[index] {
            report_missing(Op::ALL[index].row().mnemonic);
        }
        index += 1;
    }
};

/// The instruction whose mnemonic is the first line of `text`.
const fn instruction_named_by(text: &[u8]) -> Option<Op> {
    let mut candidates = Op::ALL;
    while let [op, rest @ ..] = candidates {
        if let Some([b'\r' | b'\n', ..]) = strip_prefix(text, op.row().mnemonic) {
            return Some(*op);
        }
        candidates = rest;
    }
    None
}

/// The standard library's `strip_prefix` is not `const`.
const fn strip_prefix<'a>(mut text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let mut prefix = prefix.as_bytes();
    while let ([a, text_rest @ ..], [b, prefix_rest @ ..]) = (text, prefix)
        && *a == *b
    {
        (text, prefix) = (text_rest, prefix_rest);
    }
    if prefix.is_empty() { Some(text) } else { None }
}

/// A panic at compile time can show only one string, so the message is put together by hand.
const fn report_missing(mnemonic: &str) -> ! {
    const ADVICE: &[u8] = b"src/docgen/examples needs an example of the instruction ";
    let mut buffer = [0; 128];
    let (message, _) = buffer.split_at_mut(ADVICE.len() + mnemonic.len());
    let (start, end) = message.split_at_mut(ADVICE.len());
    start.copy_from_slice(ADVICE);
    end.copy_from_slice(mnemonic.as_bytes());
    match str::from_utf8(message) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
