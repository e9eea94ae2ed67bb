//! Names for the pages of a user's files.

use rustc_hash::FxHashMap;

/// The most bytes of a path that go into a name. File systems allow 255 in all.
const STEM_BYTES: usize = 80;

/// A readable name for each path, distinct even on a file system that ignores case.
pub(super) fn stems<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut uses = FxHashMap::<String, usize>::default();
    let distinct = |stem: String| {
        // Upper case, because some letters have two lower-case forms.
        match *uses.entry(stem.to_uppercase()).and_modify(|count| *count += 1).or_insert(1) {
            1 => stem,
            count => format!("{stem}--{count}"),
        }
    };
    paths.map(stem).map(distinct).collect()
}

/// The words of a path, joined by `-`. A symbol outside ASCII is spelt as its code point.
fn stem(path: &str) -> String {
    let mut spelt = String::new();
    for c in path.strip_suffix(".asm").unwrap_or(path).to_lowercase().chars() {
        match c {
            _ if c.is_alphanumeric() || c == '_' => spelt.push(c),
            _ if c.is_ascii() => spelt.push(' '),
            _ => spelt.push_str(&format!(" u{:x} ", u32::from(c))),
        }
    }
    let stem = spelt.split_ascii_whitespace().collect::<Vec<_>>().join("-");
    // The end of a path is what tells it apart.
    let start = stem.char_indices().map(|(at, _)| at).find(|at| stem.len() - at <= STEM_BYTES);
    stem[start.unwrap_or(0)..].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_outside_ascii_keep_their_letters() {
        let paths = ["src/Żółw.asm", "計算.asm", "統計.asm", "🐢.asm", "src/żółw.asm", "a/b c.asm"];
        let expected = ["src-żółw", "計算", "統計", "u1f422", "src-żółw--2", "a-b-c"];
        assert_eq!(stems(paths.into_iter()), expected);
    }

    #[test]
    fn a_long_name_is_cut_between_letters() {
        assert_eq!(stem(&"計".repeat(100)), "計".repeat(STEM_BYTES / 3));
    }
}
