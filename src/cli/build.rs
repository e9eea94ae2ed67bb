//! `viua build`: an executable and the libraries that it loads, from their sources.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::exclude::Exclusions;
use super::files;
use super::options::SourceArgs;
use super::outcome::{Failure, Verdict};
use super::output::ReportArgs;
use super::walk::Input;
use super::workspace::Workspace;
use crate::report::printable;
use crate::{Depth, Options, check};

/// Check a program, and assemble it with every library that it imports
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The source that has the main function, or - for standard input
    file: PathBuf,

    /// The folder for the executable and the libraries that it loads
    #[arg(short, long, value_name = "FOLDER", default_value = "build")]
    out: PathBuf,

    /// Do not analyse the sources
    #[arg(long)]
    no_sa: bool,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    source: SourceArgs,
}

impl Args {
    pub fn run(&self) -> Result<Verdict, Failure> {
        if files::is_stream(&self.out) {
            return Err(Failure::Usage("a build needs a folder, not standard output".into()));
        }
        let source = files::read_assembly(&self.file)?;
        let exclusions = Exclusions::new(self.source.configs()?, &[])?;
        let workspace = Workspace::new(&self.source, &exclusions);
        let options = workspace.open(&Input::named(&self.file, &exclusions.configs)?, &source);
        let depth = if self.no_sa { Depth::None } else { Depth::Check };
        let checked = check(&source, &Options { depth, ..options }, &workspace);
        self.report.print(&checked)?;
        let Some(executable) = checked.image() else { return Ok(Verdict::Fault) };

        let name = self.file.file_name().filter(|_| !files::is_stream(&self.file));
        let main = self.out.join(name.map_or(Path::new("a"), Path::new).with_extension("out"));
        let libraries = checked.loaded_images().into_iter().map(|(name, image)| {
            (self.out.join(format!("{}.module", name.replace("::", "/"))), image)
        });
        let mut outputs: Vec<_> = libraries.collect();
        let library_count = outputs.len();
        // A library without a source may well have been found in this very folder.
        outputs.retain(|(path, image)| {
            !path.is_file() || fs::read(path).ok() != Some(image.to_bytes())
        });
        outputs.push((main.clone(), executable));
        files::write_all(&outputs, |image, mut file| image.write(&mut file))?;

        let loaded = match library_count {
            0 => String::new(),
            1 => " and 1 library".into(),
            count => format!(" and {count} libraries"),
        };
        writeln!(io::stderr(), "Built {}{loaded}.", printable(&main.to_string_lossy()))?;
        Ok(Verdict::Success)
    }
}
