//! The `.gitignore` and `.ignore` files that are in force in a folder.
//!
//! The `ignore` crate's own search would wait for ever on a named pipe called `.gitignore`, and
//! either stops at a repository's root or works outside a repository, but not both.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files;

/// The pattern files of a folder and of those above it, in its repository. The last match wins.
#[derive(Clone, Default)]
pub(super) struct Ignores(Vec<Rc<Gitignore>>);

impl Ignores {
    /// What the folders above the real path `folder` say. Outside a repository, only those up to the
    /// current folder count.
    pub fn above(folder: &Path) -> Self {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let top = folder.ancestors().position(is_repository);
        let top = top.or_else(|| folder.ancestors().position(|above| above == here));
        let above: Vec<_> = folder.ancestors().skip(1).take(top.unwrap_or(0)).collect();
        above.into_iter().rev().fold(Self::default(), |outer, folder| outer.entering(folder))
    }

    /// These, and the files of the real path `folder`. A repository starts afresh.
    pub fn entering(mut self, folder: &Path) -> Self {
        // git does not follow a `.gitignore` that is a symbolic link.
        let own = Some(folder.join(".gitignore")).filter(|file| !file.is_symlink());
        let mut names: Vec<_> = own.into_iter().chain([folder.join(".ignore")]).collect();
        if is_repository(folder) {
            self.0.clear();
            let global = ignore::gitignore::gitconfig_excludes_path();
            names.splice(..0, global.into_iter().chain([git_folder(folder).join("info/exclude")]));
        }
        for file in names.into_iter().filter(|file| file.is_file()) {
            let mut builder = GitignoreBuilder::new(folder);
            // Like git, pass over a line that is no pattern.
            let _ = builder.add(&file);
            self.0.extend(builder.build().ok().map(Rc::new));
            files::protect(file);
        }
        self
    }

    /// Whether they ignore a real path that lies directly in the folder.
    pub fn hide(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|patterns| patterns.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Where a repository keeps `info/exclude`. A linked work tree or a submodule names it in a file.
fn git_folder(root: &Path) -> PathBuf {
    let follow = |folder: &Path, file: &str, prefix: &str| {
        let file = Some(folder.join(file)).filter(|file| file.is_file())?;
        Some(folder.join(std::fs::read_to_string(file).ok()?.strip_prefix(prefix)?.trim()))
    };
    let own = follow(root, ".git", "gitdir:").unwrap_or_else(|| root.join(".git"));
    follow(&own, "commondir", "").unwrap_or(own)
}
