//! What is compared with what.

use std::io;

use crate::measure::{Cost, Job, Measured, compare};
use crate::shapes::{LINES_PER_FINDING, Purpose};
use crate::{Bench, COMMANDS, Input};

type Table = fn(&Bench) -> io::Result<()>;

pub const ALL: [(&str, Table); 8] = [
    ("throughput", throughput),
    ("small", small),
    ("reference", reference),
    ("commands", commands),
    ("growth", growth),
    ("files", files),
    ("formats", formats),
    ("run", run),
];

fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n");
    row(columns);
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

fn row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

fn label(command: &str) -> String {
    match command {
        "asm" => "`asm`".into(),
        "no-sa" | "strip-unused" => format!("`asm --{command}`"),
        "html" => "`viua doc --format html`".into(),
        _ => format!("`viua {command}`"),
    }
}

fn cell(measured: &Measured, show: impl Fn(Cost) -> String) -> String {
    measured.clone().map_or_else(|failed| failed.to_string(), show)
}

fn time(seconds: f64) -> String {
    let decimals = if seconds < 0.01 { 2 } else { usize::from(seconds < 0.1) };
    format!("{:.decimals$} ms", seconds * 1000.0)
}

fn wall(measured: &Measured) -> String {
    cell(measured, |cost| time(cost.wall))
}

fn memory(measured: &Measured) -> String {
    cell(measured, |cost| format!("{:.0} MB", cost.memory / 1e6))
}

fn ratio(measured: &Measured, base: &Measured, part: fn(&Cost) -> f64) -> String {
    match (measured, base) {
        (Ok(measured), Ok(base)) => format!("{:.2}", part(measured) / part(base)),
        _ => "-".into(),
    }
}

fn time_ratio(measured: &Measured, base: &Measured) -> String {
    ratio(measured, base, |cost| cost.wall)
}

fn cpu_ratio(measured: &Measured, base: &Measured) -> String {
    ratio(measured, base, |cost| cost.cpu)
}

/// Rows that each compare a job with another: their times, and the first over the second.
fn pairs(pairs: impl IntoIterator<Item = (String, Job, Job)>, rounds: usize) {
    for (name, job, base) in pairs {
        let costs = compare(vec![job, base], rounds);
        let (job, base) = (&costs[0], &costs[1]);
        row(&[name, wall(job), wall(base), time_ratio(job, base), cpu_ratio(job, base)]);
    }
}

fn throughput(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(1_000_000);
    let (input, (gnu_as, x86)) = (bench.input("program", lines)?, bench.gnu_as(lines)?);
    let jobs = bench.commands().map(|command| bench.command(command, &input));
    let costs = compare([gnu_as].into_iter().chain(jobs).collect(), bench.rounds());
    heading(
        &format!("{lines} lines of `program`, and of `x86` for GNU as"),
        &["Command", "Time", "CPU time", "Speed / GNU as", "Peak memory", "Memory / source"],
    );
    let ours = bench.commands().map(|command| (label(command), input.bytes));
    for ((name, bytes), cost) in [("GNU as".into(), x86.bytes)].into_iter().chain(ours).zip(&costs)
    {
        let cpu = cell(cost, |cost| time(cost.cpu));
        let share = cell(cost, |cost| format!("{:.1}", cost.memory / bytes));
        row(&[name, wall(cost), cpu, time_ratio(&costs[0], cost), memory(cost), share]);
    }
    Ok(())
}

fn small(bench: &Bench) -> io::Result<()> {
    const LINES: usize = 40;
    let input = bench.input("program", LINES)?;
    let mut jobs = vec![("GNU as".to_owned(), bench.gnu_as(LINES)?.0)];
    let reference = bench.reference("asm", &["-o", "out"], &input.path);
    jobs.extend(reference.map(|job| ("The reference's `asm`".into(), job)));
    let (yardsticks, mut columns) = (jobs.len(), vec!["Command", "Time", "Time / GNU as"]);
    columns.extend((yardsticks == 2).then_some("Time / reference"));
    jobs.extend(bench.commands().map(|command| (label(command), bench.command(command, &input))));
    let (names, jobs): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
    let costs = compare(jobs, 20 * bench.rounds());
    heading(&format!("A file of about {LINES} lines"), &columns);
    for (name, cost) in names.into_iter().zip(&costs) {
        let ratios = costs[..yardsticks].iter().map(|base| time_ratio(cost, base));
        row(&[name, wall(cost)].into_iter().chain(ratios).collect::<Vec<_>>());
    }
    Ok(())
}

fn reference(bench: &Bench) -> io::Result<()> {
    const LINES: usize = 1000;
    let input = bench.input("program", LINES)?;
    let theirs = [
        ("asm", bench.reference("asm", &["-o", "out"], &input.path)),
        ("no-sa", bench.reference("asm", &["--no-sa", "-o", "out"], &input.path)),
        ("dis", bench.reference("dis", &["-o", "out"], &bench.module(&input))),
    ];
    let rows: Vec<_> = theirs
        .into_iter()
        .filter_map(|(name, job)| Some((label(name), job?, bench.command(name, &input))))
        .collect();
    if !rows.is_empty() {
        let title = format!("{LINES} lines of `program`, beside the reference");
        heading(&title, &["Command", "The reference", "Ours", "Speed-up", "In CPU time"]);
        pairs(rows, bench.rounds());
    }
    Ok(())
}

fn commands(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(100_000);
    let title = format!("One command against another, on {lines} lines");
    heading(&title, &["Commands", "First", "Second", "Ratio", "In CPU time"]);
    for shape in bench.shapes(&[Purpose::Ordinary]) {
        let input = bench.input(shape.name, lines)?;
        let rows = [("types", "check"), ("doc", "check"), ("html", "check"), ("dis", "no-sa")]
            .into_iter()
            .filter(|(command, _)| bench.keeps(command, COMMANDS.into_iter()))
            .map(|(command, base)| {
                let name = format!("{} / {} on `{}`", label(command), label(base), shape.name);
                (name, bench.command(command, &input), bench.command(base, &input))
            });
        pairs(rows, bench.rounds());
    }
    Ok(())
}

fn growth(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(20_000);
    let labels: Vec<_> = bench.commands().map(label).collect();
    let columns: Vec<_> = ["Shape"].into_iter().chain(labels.iter().map(String::as_str)).collect();
    let title =
        format!("From {lines} lines to ten times as many: growth in time, in memory (time)");
    heading(&title, &columns);
    for shape in bench.shapes(&[Purpose::Ordinary, Purpose::Hurtful, Purpose::Faulty]) {
        let inputs = [bench.input(shape.name, lines)?, bench.input(shape.name, 10 * lines)?];
        let cells = bench.commands().map(|command| {
            if shape.purpose == Purpose::Faulty && !matches!(command, "asm" | "check") {
                return String::new();
            }
            let jobs = inputs.iter().map(|input| bench.command(command, input));
            match &compare(jobs.collect(), bench.rounds())[..] {
                [Ok(small), Ok(large)] => {
                    let (times, memory) = (large.wall / small.wall, large.memory / small.memory);
                    format!("{times:.1}, {memory:.1} ({})", time(large.wall))
                }
                costs => costs.iter().find(|cost| cost.is_err()).map(wall).unwrap_or_default(),
            }
        });
        row(&[format!("`{}`", shape.name)].into_iter().chain(cells).collect::<Vec<_>>());
    }
    Ok(())
}

fn files(bench: &Bench) -> io::Result<()> {
    const LINES: usize = 100;
    let count = bench.scaled(10_000);
    let (many, one) =
        (bench.folder("program", count, LINES)?, bench.input("program", count * LINES)?);
    let title = format!("{count} files of about {LINES} lines, against one file of them all");
    heading(&title, &["Command", "Many files", "One file", "Ratio", "In CPU time"]);
    let row = (label("check"), bench.command("check", &many), bench.command("check", &one));
    pairs([row], bench.rounds());
    Ok(())
}

fn formats(bench: &Bench) -> io::Result<()> {
    const PER_FILE: usize = 10;
    let (count, lines) = (bench.scaled(10_000 / PER_FILE), PER_FILE * LINES_PER_FINDING);
    let (many, one) =
        (bench.folder("findings", count, lines)?, bench.input("findings", count * lines)?);
    let title = format!("{} findings in one file, against {PER_FILE} to a file", count * PER_FILE);
    heading(&title, &["Format", "One file", "Small files", "Ratio", "In CPU time"]);
    let rows = ["full", "concise", "json", "sarif", "github", "gitlab"].map(|format| {
        let check = |input: &Input| Job {
            status: 1,
            ..bench.ours("viua", &["check", "--format", format], &input.path)
        };
        (format!("`{format}`"), check(&one), check(&many))
    });
    pairs(rows, bench.rounds());
    Ok(())
}

fn run(bench: &Bench) -> io::Result<()> {
    let rounds = bench.scaled(50_000);
    let has_kernel = bench.args.reference.is_some();
    let columns = ["Shape", "`viua run`", "The reference's kernel", "Speed-up", "In CPU time"];
    heading(&format!("Running {rounds} rounds"), &columns[..if has_kernel { 5 } else { 2 }]);
    for shape in bench.shapes(&[Purpose::Running]) {
        let module = bench.module(&bench.input(shape.name, rounds)?);
        let jobs =
            [Some(bench.ours("viua", &["run"], &module)), bench.reference("kernel", &[], &module)];
        let costs = compare(jobs.into_iter().flatten().collect(), bench.rounds());
        let mut cells = vec![format!("`{}`", shape.name), wall(&costs[0])];
        if let [ours, kernel] = &costs[..] {
            cells.extend([wall(kernel), time_ratio(kernel, ours), cpu_ratio(kernel, ours)]);
        }
        row(&cells);
    }
    Ok(())
}
