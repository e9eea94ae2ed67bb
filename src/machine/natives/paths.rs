//! Operations on POSIX paths that never look at the file system.
//!
//! They follow the C++ standard's `lexically_normal` and `lexically_relative`. Rust's `Path` will
//! not do, since it ignores `.` and a final slash, and both matter here.

/// A path's names. A final slash counts as one more, which is empty.
fn names(path: &[u8]) -> Vec<&[u8]> {
    let mut names: Vec<_> = path.split(|&byte| byte == b'/').filter(|it| !it.is_empty()).collect();
    if path.ends_with(b"/") && !names.is_empty() {
        names.push(b"");
    }
    names
}

fn is_absolute(path: &[u8]) -> bool {
    path.starts_with(b"/")
}

pub(super) fn normal(path: &[u8]) -> Vec<u8> {
    // The kernel's C++ library leaves a run of slashes alone if that is the whole path.
    if path.iter().all(|&byte| byte == b'/') {
        return path.into();
    }
    let mut kept: Vec<&[u8]> = Vec::new();
    let mut ends_in_slash = false;
    for name in names(path) {
        ends_in_slash = matches!(name, b"" | b"." | b"..");
        match name {
            b"" | b"." => {}
            b".." if kept.pop_if(|last| *last != b"..").is_some() || is_absolute(path) => {}
            _ => kept.push(name),
        }
    }
    if ends_in_slash && kept.last().is_some_and(|last| *last != b"..") {
        kept.push(b"");
    }
    let start: &[u8] = match path {
        [b'/', ..] => b"/",
        _ if kept.is_empty() => b".",
        _ => b"",
    };
    [start, &kept.join(&b'/')].concat()
}

/// The path that leads from `base` to `path`, or an empty one if there is none.
pub(super) fn relative(path: &[u8], base: &[u8]) -> Vec<u8> {
    if is_absolute(path) != is_absolute(base) {
        return Vec::new();
    }
    let (path, base) = (names(path), names(base));
    let common = path.iter().zip(&base).take_while(|(left, right)| left == right).count();
    let depth = base[common..].iter().map(|&name| match name {
        b"" | b"." => 0,
        b".." => -1,
        _ => 1,
    });
    match (usize::try_from(depth.sum::<isize>()), &path[common..]) {
        (Err(_), _) => Vec::new(),
        (Ok(0), [] | [b""]) => b".".into(),
        (Ok(depth), rest) => [&vec![&b".."[..]; depth], rest].concat().join(&b'/'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_simplified_as_the_kernel_does() {
        let paths = ["a/./b/../c", "a//b/", "a/b/..", "a/..", "../a/../..", "/../a/.", "../", ""];
        let expected = ["a/c", "a/b/", "a/", ".", "../..", "/a/", "..", ""];
        assert_eq!(paths.map(|path| normal(path.as_bytes())), expected.map(Vec::from));
    }

    #[test]
    fn relative_paths_are_those_of_the_kernel() {
        let pairs = [("a/b", "a/c"), ("/a/b/", "/a"), ("a", "a/"), ("/a", "a"), ("a", "../b/..")];
        let found = pairs.map(|(path, base)| relative(path.as_bytes(), base.as_bytes()));
        assert_eq!(found, ["../b", "b/", ".", "", ""].map(Vec::from));
    }
}
