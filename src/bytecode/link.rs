//! Moving code: static linking, and stripping.

use std::fmt;
use std::ops::Range;

use super::image::Extent;
use super::{Entry, Image};

/// Appends a library's blocks, functions and code to `image`.
///
/// The library's jumps join the image's own jump table, so the result can be linked in turn.
pub fn link(image: &mut Image, library: &Image) {
    let base = image.code.len();
    let moved = |entry: &Entry| Entry { name: entry.name.clone(), offset: base + entry.offset };
    image.blocks.extend(library.blocks.iter().map(moved));
    image.functions.extend(library.functions.iter().map(moved));
    append_code(image, library, 0..library.code.len());
}

/// What [`Checked::strip_unused`](crate::Checked::strip_unused) dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Savings {
    /// How many functions and closures.
    pub functions: usize,
    /// How many blocks.
    pub blocks: usize,
    /// How many bytes of the file, its tables included.
    pub bytes: usize,
}

/// `2 functions and 1 block, saving 310 bytes`
impl fmt::Display for Savings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { functions, blocks, bytes } = *self;
        let [s, t] = [functions, blocks].map(|count| if count == 1 { "" } else { "s" });
        write!(f, "{functions} function{s} and {blocks} block{t}, saving {bytes} bytes")
    }
}

/// Drops the functions, blocks and signatures whose names `keep` refuses, and closes the gaps.
///
/// The image must list every jump, in order, as encoded and [decoded](super::Decoded) ones do.
pub fn strip(image: &mut Image, keep: impl Fn(&str) -> bool) -> Savings {
    let kept = |names: &[String]| names.iter().filter(|name| keep(name)).cloned().collect();
    let mut stripped = Image {
        kind: image.kind,
        metadata: image.metadata.clone(),
        function_signatures: kept(&image.function_signatures),
        block_signatures: kept(&image.block_signatures),
        dynamic_imports: image.dynamic_imports.clone(),
        ..Image::default()
    };
    for Extent { entry, is_block, range } in image.extents() {
        if keep(&entry.name) {
            let table = if is_block { &mut stripped.blocks } else { &mut stripped.functions };
            table.push(Entry { name: entry.name.clone(), offset: stripped.code.len() });
            append_code(&mut stripped, image, range);
        }
    }
    let size = |image: &Image| image.header().len() + image.code.len();
    let savings = Savings {
        functions: image.functions.len() - stripped.functions.len(),
        blocks: image.blocks.len() - stripped.blocks.len(),
        bytes: size(image) - size(&stripped),
    };
    *image = stripped;
    savings
}

/// Copies whole bodies to the end of `image`'s code, and moves their jump addresses with them.
fn append_code(image: &mut Image, from: &Image, range: Range<usize>) {
    let shift = image.code.len().wrapping_sub(range.start);
    let before = |offset| from.jumps.partition_point(|&jump| jump < offset);
    let jumps = &from.jumps[before(range.start)..before(range.end)];
    image.code.extend_from_slice(&from.code[range]);
    for jump in jumps.iter().map(|jump| jump.wrapping_add(shift)) {
        if let Some(address) = image.code[jump..].first_chunk_mut() {
            let moved = (u64::from_be_bytes(*address) as usize).wrapping_add(shift);
            *address = (moved as u64).to_be_bytes();
        }
        image.jumps.push(jump);
    }
}
