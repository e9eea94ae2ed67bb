//! Which paths `--exclude` and the `exclude` of a `viua.toml` leave out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Configs, Governed, Patterns, real_folder};
use super::outcome::Failure;

#[derive(Debug)]
pub(super) struct Exclusions {
    pub configs: Arc<Configs>,
    /// The patterns of `--exclude`, which start at the current folder.
    patterns: Patterns,
    /// The real paths of those that name a file or folder outside the current one.
    elsewhere: Vec<PathBuf>,
}

impl Exclusions {
    pub fn new(configs: Configs, flags: &[String]) -> Result<Self, Failure> {
        let here = real_folder(Path::new("."));
        let (mut written, mut elsewhere) = (flags.to_vec(), Vec::new());
        // A pattern that starts with `/` is anchored at the current folder, as in `.gitignore`.
        // It may as well be an absolute path, so it counts as both.
        for path in flags.iter().map(Path::new).filter(|path| path.is_absolute()) {
            let existing =
                path.ancestors().find_map(|head| Some((head, head.canonicalize().ok()?)));
            let Some((head, real)) = existing else { continue };
            let tail = path.strip_prefix(head).unwrap_or(path);
            match real.join(tail).strip_prefix(&here) {
                Ok(inside) => written.push(format!("/{}", inside.display()).replace('\\', "/")),
                Err(_) if head == path && !here.starts_with(&real) => elsewhere.push(real),
                Err(_) => {}
            }
        }
        let patterns = Patterns::new(&here, &written)
            .map_err(|(_, error)| Failure::Usage(format!("--exclude: {error}")))?;
        Ok(Self { configs: configs.into(), patterns, elsewhere })
    }

    /// Whether a search that has come to a path skips it.
    pub fn skips(&self, path: &Path, is_folder: bool) -> bool {
        self.judge(path, |patterns, real| patterns.matches(real, is_folder))
    }

    /// Whether a search would skip a path, or a folder on its way there.
    pub fn hides(&self, path: &Path, is_folder: bool) -> bool {
        let folder = real_folder(super::config::folder_of(path));
        let mut above: Vec<_> = folder.ancestors().collect();
        // From the outside in, so that the configuration of an excluded folder is never read.
        above.reverse();
        let is_skipped = |folder: &&Path| {
            self.judge(folder, |patterns, real| {
                patterns.reach(real) && patterns.matches(real, true)
            })
        };
        above.iter().any(is_skipped) || self.skips(path, is_folder)
    }

    fn judge(&self, path: &Path, matches: impl Fn(&Patterns, &Path) -> bool) -> bool {
        // A faulty configuration is reported once a source turns out to need it.
        self.configs.governing(path).is_ok_and(|Governed { path, config }| {
            self.elsewhere.contains(&path)
                || matches(&self.patterns, &path)
                || matches(&config.exclude, &path)
        })
    }
}
