//! Printing findings: the format, the colours, and what to call each file.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::{Args, ColorChoice};

use crate::report::{self, FileReport, Format, printable};
use crate::{Checked, Source};

/// The options of every command that prints findings.
#[derive(Debug, Default, Args)]
pub(super) struct ReportArgs {
    /// How to print findings
    #[arg(long, default_value = "full")]
    pub format: Format,

    /// When to use colours [default: going by VIUAVM_ASM_COLOUR, NO_COLOR and the terminal]
    #[arg(long, value_name = "WHEN", alias = "colour")]
    pub color: Option<ColorChoice>,
}

impl ReportArgs {
    /// Prints a source's findings on standard error.
    pub fn print(&self, source: &Source, checked: &Checked) -> io::Result<()> {
        let path = self.path_of(source);
        let file = FileReport {
            path: &path,
            source,
            findings: &checked.findings,
            outline: &checked.outline,
        };
        let mut stderr = BufWriter::new(io::stderr().lock());
        report::write(&mut stderr, self.format, self.colours(Some(&io::stderr())), &[file])?;
        stderr.flush()
    }

    /// Whether to colour what goes to a stream or, given none, to a file.
    pub fn colours(&self, stream: Option<&impl RawStream>) -> bool {
        let choice = self.color.or_else(|| std::env::var("VIUAVM_ASM_COLOUR").ok()?.parse().ok());
        match choice.unwrap_or_default() {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => stream
                .is_some_and(|stream| AutoStream::choice(stream) != anstream::ColorChoice::Never),
        }
    }

    /// The path as the user gave it or, for a forge, from the root of the repository.
    pub fn path_of<'a>(&self, source: &'a Source) -> Cow<'a, str> {
        if self.format.is_for_forge()
            && let Some(path) = in_repository(Path::new(source.name()))
        {
            return path.into();
        }
        source.name().into()
    }
}

/// Lines with users' text in them: exact for a file or a pipe, and harmless for a terminal.
pub(super) fn for_stdout(text: &str) -> Cow<'_, str> {
    if !io::stdout().is_terminal() {
        return text.into();
    }
    text.lines().map(|line| format!("{}\n", printable(&line.replace('\t', "    ")))).collect()
}

/// The path with its links resolved. It stays absolute if it leads out of the repository.
fn in_repository(path: &Path) -> Option<String> {
    static ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let here = Path::new(".").canonicalize().ok()?;
        Some(here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).into())
    });
    let path = path.canonicalize().ok()?;
    let path = path.strip_prefix(ROOT.as_ref()?).unwrap_or(&path);
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}
