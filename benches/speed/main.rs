//! Times every command as a whole process, beside other tools, and prints Markdown.
//!
//!     cargo bench --bench speed -- [FILTER...] [--reference FOLDER]

mod editing;
mod markdown;
mod measure;
mod shapes;
mod tables;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use tempfile::TempDir;

use self::measure::Job;
use self::shapes::projects::Layout;
use self::shapes::{Purpose, SHAPES, Shape};

/// Times every command, and prints Markdown tables.
#[derive(Debug, Parser)]
#[command(name = "speed", bin_name = "cargo bench --bench speed --", after_help = names())]
struct Args {
    /// Tables, shapes or commands to keep [default: all]
    filters: Vec<String>,

    /// A folder with the reference's `asm`, `dis` and `kernel`
    #[arg(long, value_name = "FOLDER")]
    reference: Option<PathBuf>,

    /// A folder with the `asm` and `viua` to time [default: those just built]
    #[arg(long, value_name = "FOLDER")]
    bin: Option<PathBuf>,

    /// The Python interpreter to compare `viua run` with
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,

    /// How many runs each figure is the median of; short commands get more, and slow ones fewer
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,

    /// Multiplies the size of the large inputs
    #[arg(long, default_value_t = 1.0)]
    scale: f64,

    /// Only print a program of this shape and size
    #[arg(long, num_args = 2, value_names = ["SHAPE", "LINES"])]
    generate: Vec<String>,

    /// Passed by `cargo bench`, and not by `cargo test`
    #[arg(long, hide = true)]
    bench: bool,
}

fn names() -> String {
    let tables: Vec<_> = tables::ALL.iter().map(|(name, _)| *name).collect();
    let shapes: Vec<_> = SHAPES.iter().map(|shape| shape.name).collect();
    let [tables, shapes, commands] = [&tables[..], &shapes, &COMMANDS].map(|it| it.join(", "));
    format!("Tables: {tables}\nShapes: {shapes}\nCommands: {commands}")
}

/// The commands that take a program, by the names that filters use.
const COMMANDS: [&str; 10] =
    ["asm", "no-sa", "strip-unused", "build", "check", "types", "doc", "html", "fmt", "dis"];

/// A generated file.
#[derive(Debug)]
struct Input {
    path: PathBuf,
    shape: Shape,
    bytes: f64,
}

struct Bench {
    args: Args,
    scratch: TempDir,
}

impl Bench {
    /// Whether the filters keep `name`, one of `kind`. They keep all of a kind that none names.
    fn keeps<'a>(&self, name: &str, mut kind: impl Iterator<Item = &'a str>) -> bool {
        let is_named = |name: &str| self.args.filters.iter().any(|filter| filter == name);
        is_named(name) || !kind.any(is_named)
    }

    fn commands(&self) -> impl Iterator<Item = &'static str> {
        COMMANDS.into_iter().filter(|name| self.keeps(name, COMMANDS.into_iter()))
    }

    fn shapes(&self, purposes: &[Purpose]) -> impl Iterator<Item = Shape> {
        let is_kept = |shape: &Shape| self.keeps(shape.name, SHAPES.iter().map(|it| it.name));
        SHAPES.iter().copied().filter(move |it| purposes.contains(&it.purpose) && is_kept(it))
    }

    fn scaled(&self, size: usize) -> usize {
        ((size as f64 * self.args.scale) as usize).max(1)
    }

    fn rounds(&self) -> usize {
        self.args.rounds.into()
    }

    /// Another process writes it, because a child's peak memory starts at that of its parent.
    fn input(&self, shape: &str, lines: usize) -> io::Result<Input> {
        let path = self.scratch.path().join(format!("{shape}-{lines}.asm"));
        if !path.exists() {
            let mut generate = Command::new(std::env::current_exe()?);
            generate.args(["--generate", shape, &lines.to_string()]).stdout(File::create(&path)?);
            if !generate.status()?.success() {
                return Err(io::Error::other(format!("cannot write `{}`", path.display())));
            }
        }
        Ok(Input { bytes: fs::metadata(&path)?.len() as f64, path, shape: named(shape)? })
    }

    /// A folder of small files that all differ.
    fn folder(&self, shape: &str, files: usize, lines: usize) -> io::Result<Input> {
        let path = self.scratch.path().join(format!("{shape}-{files}-of-{lines}"));
        let (shape, mut bytes) = (named(shape)?, 0.0);
        fs::create_dir_all(&path)?;
        for file in 0..files {
            let text = shape.generate(lines, file as u64);
            bytes += text.len() as f64;
            fs::write(path.join(format!("{file}.asm")), text)?;
        }
        Ok(Input { path, shape, bytes })
    }

    /// A folder of libraries and a `main.asm`, and one file with the same code.
    fn project(&self, layout: Layout, count: usize) -> io::Result<[PathBuf; 2]> {
        let folder = self.scratch.path().join(layout.name());
        let one_file = folder.with_extension("asm");
        fs::create_dir_all(&folder)?;
        File::create(folder.join("viua.toml"))?;
        let mut whole = File::create(&one_file)?;
        for file in layout.files(count) {
            fs::write(folder.join(file.name + ".asm"), file.imports + &file.code)?;
            whole.write_all(file.code.as_bytes())?;
        }
        Ok([folder, one_file])
    }

    fn job(&self, program: &Path, words: &[&str], input: &Path) -> Job {
        let mut command = Command::new(program);
        command.current_dir(self.scratch.path()).args(words).arg(input);
        Job { command, status: 0 }
    }

    fn ours(&self, program: &str, words: &[&str], input: &Path) -> Job {
        let built = Path::new(env!("CARGO_BIN_EXE_asm"));
        let program =
            self.args.bin.as_ref().map_or(built.with_file_name(program), |it| it.join(program));
        self.job(&program, words, input)
    }

    fn reference(&self, program: &str, words: &[&str], input: &Path) -> Option<Job> {
        Some(self.job(&self.args.reference.as_ref()?.join(program), words, input))
    }

    fn gnu_as(&self, lines: usize) -> io::Result<(Job, Input)> {
        let input = self.input("x86", lines)?;
        Ok((self.job(Path::new("as"), &["-o", "out"], &input.path), input))
    }

    /// The module of an input. If it cannot be built, the jobs that read it fail.
    fn module(&self, input: &Input) -> PathBuf {
        let module = input.path.with_extension("out");
        let mut job = self.ours("asm", &["--no-sa"], &input.path);
        job.command.arg("-o").arg(&module);
        let _ = job.run();
        module
    }

    /// A formatted copy of an input, on which `viua fmt --check` succeeds.
    fn formatted(&self, input: &Input) -> PathBuf {
        let copy = input.path.with_extension("viua");
        if fs::copy(&input.path, &copy).is_ok() {
            let _ = self.ours("viua", &["fmt"], &copy).run();
        }
        copy
    }

    /// One of [`COMMANDS`].
    fn command(&self, name: &str, input: &Input) -> Job {
        let purpose = input.shape.purpose;
        let job = match name {
            "asm" if purpose == Purpose::FaultyLibrary => {
                self.ours("asm", &["--lib", "-o", "out"], &input.path)
            }
            "asm" => self.ours("asm", &["-o", "out"], &input.path),
            "no-sa" => self.ours("asm", &["--no-sa", "-o", "out"], &input.path),
            "strip-unused" => self.ours("asm", &["--strip-unused", "-o", "out"], &input.path),
            "html" => self.ours("viua", &["doc", "--format", "html", "--out", "site"], &input.path),
            "fmt" => self.ours("viua", &["fmt", "--check"], &self.formatted(input)),
            "dis" => self.ours("viua", &["dis", "-o", "out"], &self.module(input)),
            _ => self.ours("viua", &[name], &input.path),
        };
        Job { status: matches!(purpose, Purpose::Faulty | Purpose::FaultyLibrary).into(), ..job }
    }
}

fn named(shape: &str) -> io::Result<Shape> {
    Shape::named(shape).ok_or_else(|| io::Error::other(format!("there is no shape `{shape}`")))
}

fn main() -> io::Result<()> {
    if !std::env::args().any(|word| word == "--bench" || word == "--generate") {
        return Ok(());
    }
    let mut args = Args::parse();
    if let [shape, lines] = &args.generate[..] {
        let lines = lines.parse().map_err(io::Error::other)?;
        return io::stdout().write_all(named(shape)?.generate(lines, 1).as_bytes());
    }
    let tables = || tables::ALL.iter().map(|(name, _)| *name);
    let known = || tables().chain(COMMANDS).chain(SHAPES.iter().map(|shape| shape.name));
    if let Some(filter) = args.filters.iter().find(|filter| known().all(|name| name != *filter)) {
        return Err(io::Error::other(format!("`{filter}` names nothing; see --help")));
    }
    for folder in [&mut args.bin, &mut args.reference].into_iter().flatten() {
        *folder = folder.canonicalize()?;
    }
    let bench = Bench { args, scratch: TempDir::new()? };
    let (cores, rounds) = (std::thread::available_parallelism()?, bench.rounds());
    println!(
        "Whole processes on {cores} cores; each figure is the median of {rounds} runs, or fewer for a slow command."
    );
    for (_, table) in tables::ALL.iter().filter(|(name, _)| bench.keeps(name, tables())) {
        table(&bench)?;
    }
    Ok(())
}
