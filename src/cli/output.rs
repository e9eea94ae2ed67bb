//! Printing findings: the format, the colours, and what to call each file.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::{Args, ColorChoice, ValueEnum};
use similar::{Algorithm, TextDiff};

use crate::Source;
use crate::report::{self, Format, Report, printable};

/// The options of every command that prints findings.
#[derive(Debug, Default, Args)]
pub(super) struct ReportArgs {
    /// How to print findings
    #[arg(long, default_value = "full")]
    format: FormatName,

    /// When to use colours [default: going by VIUAVM_ASM_COLOUR, NO_COLOR and the terminal]
    #[arg(long, value_name = "WHEN", alias = "colour")]
    color: Option<ColorChoice>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum FormatName {
    /// Each finding with the source that explains it
    #[default]
    Full,
    /// One line for each finding
    Concise,
    /// A JSON array
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// A GitLab Code Quality report
    Gitlab,
}

impl ReportArgs {
    /// For a command that has its own `--format`.
    pub fn with_colour(color: Option<ColorChoice>) -> Self {
        Self { color, ..Self::default() }
    }

    pub fn format(&self) -> Format {
        match self.format {
            FormatName::Full => Format::Full,
            FormatName::Concise => Format::Concise,
            FormatName::Json => Format::Json,
            FormatName::Sarif => Format::Sarif,
            FormatName::Github => Format::Github,
            FormatName::Gitlab => Format::Gitlab,
        }
    }

    /// Prints findings on standard error.
    pub fn print<'a>(&self, report: impl Into<Report<'a>>) -> io::Result<()> {
        let mut stderr = BufWriter::new(io::stderr().lock());
        self.write(&mut stderr, self.colours(Some(&io::stderr())), report.into())?;
        stderr.flush()
    }

    /// Writes a report, with paths as the user gave them or, for a forge, from the repository's root.
    pub fn write(
        &self,
        out: &mut dyn Write,
        colour: bool,
        mut report: Report<'_>,
    ) -> io::Result<()> {
        if self.format().is_for_forge() {
            report.path_of = |source: &Source| {
                in_repository(Path::new(source.name())).unwrap_or_else(|| source.name().into())
            };
        }
        report::write(out, self.format(), colour, report)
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
}

/// Lines with users' text in them: exact for a file or a pipe, and harmless for a terminal.
pub(super) fn for_stdout(text: &str) -> Cow<'_, str> {
    if !io::stdout().is_terminal() {
        return text.into();
    }
    text.lines().map(|line| format!("{}\n", printable(&line.replace('\t', "    ")))).collect()
}

/// A unified diff, for `patch -p0`.
pub(super) fn patch(path: &Path, old: &Source, new: &str) -> String {
    let [before, after]: [Vec<_>; 2] =
        [old.text(), new].map(|text| text.split_inclusive('\n').collect());
    let diff = TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .newline_terminated(true)
        .diff_slices(&before, &after);
    // `patch` refuses a name that is absolute or has `..` in it, so give the shortest one.
    let real = |path: &Path| path.canonicalize().ok();
    let inside = real(path).zip(real(Path::new("."))).and_then(|(file, here)| {
        Some(file.strip_prefix(here).ok()?.to_string_lossy().into_owned())
    });
    let name = inside.as_deref().unwrap_or(old.name());
    // It also ends a name at the first space, unless a tab ends it.
    let name = format!("{}{}", printable(name), if name.contains(' ') { "\t" } else { "" });
    for_stdout(&diff.unified_diff().header(&name, &name).to_string()).into_owned()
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
