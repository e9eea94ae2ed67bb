//! Static linking.

use super::{Entry, Image};

/// Appends a library's blocks, functions and code to `image`.
///
/// The library's jumps join the image's own jump table, so the result can be linked in turn.
pub fn link(image: &mut Image, library: &Image) {
    let base = image.code.len();
    let moved = |entry: &Entry| Entry { name: entry.name.clone(), offset: base + entry.offset };
    image.blocks.extend(library.blocks.iter().map(moved));
    image.functions.extend(library.functions.iter().map(moved));
    image.code.extend_from_slice(&library.code);
    for jump in library.jumps.iter().map(|jump| base + jump) {
        if let Some(address) = image.code[jump..].first_chunk_mut() {
            *address = u64::from_be_bytes(*address).wrapping_add(base as u64).to_be_bytes();
        }
        image.jumps.push(jump);
    }
}
