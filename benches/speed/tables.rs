//! What is compared with what.

use std::io;
use std::path::Path;

use crate::markdown::{
    cpu, cpu_ratio, heading, memory, memory_share, pairs, ratio, row, time, time_ratio, wall,
};
use crate::measure::{Job, compare};
use crate::shapes::projects::Layout;
use crate::shapes::{LINES_PER_FINDING, Purpose};
use crate::{Bench, COMMANDS, Input, editing};

type Table = fn(&Bench) -> io::Result<()>;

pub const ALL: [(&str, Table); 14] = [
    ("throughput", throughput),
    ("wasm-tools", wasm_tools),
    ("structures", structures),
    ("small", small),
    ("reference", reference),
    ("commands", commands),
    ("growth", growth),
    ("files", files),
    ("projects", projects),
    ("formats", formats),
    ("fmt", editing::fmt),
    ("lsp", editing::lsp),
    ("cpython", cpython),
    ("kernel", kernel),
];

fn label(command: &str) -> String {
    match command {
        "asm" => "`asm`".into(),
        "no-sa" | "strip-unused" => format!("`asm --{command}`"),
        "fmt" => "`viua fmt --check`".into(),
        "html" => "`viua doc --format html`".into(),
        _ => format!("`viua {command}`"),
    }
}

fn throughput(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(1_000_000);
    for shape in bench.shapes(&[Purpose::Realistic, Purpose::Ordinary]) {
        if !["real", "program"].contains(&shape.name) {
            continue;
        }
        let (input, (gnu_as, x86)) = (bench.input(shape.name, lines)?, bench.gnu_as(lines)?);
        let jobs = bench.commands().map(|command| bench.command(command, &input));
        let costs = compare([gnu_as].into_iter().chain(jobs).collect(), bench.rounds());
        heading(
            &format!("{lines} lines of `{}`, and of `x86` for GNU as", shape.name),
            &[
                "Command",
                "Time",
                "CPU time",
                "Speed / GNU as",
                "In CPU time",
                "Peak memory",
                "Memory / source",
            ],
        );
        let ours = bench.commands().map(|command| (label(command), input.bytes));
        let rows = [("GNU as".into(), x86.bytes)].into_iter().chain(ours);
        for ((name, bytes), cost) in rows.zip(&costs) {
            let (speed, cpu_speed) = (time_ratio(&costs[0], cost), cpu_ratio(&costs[0], cost));
            row(&[
                name,
                wall(cost),
                cpu(cost),
                speed,
                cpu_speed,
                memory(cost),
                memory_share(cost, bytes),
            ]);
        }
    }
    Ok(())
}

fn wasm_tools(bench: &Bench) -> io::Result<()> {
    let peer = |word, input: &Path| bench.job(Path::new("wasm-tools"), &[word], input);
    let Some(version) = peer("--version", Path::new("--")).output() else {
        println!("\nThere is no `wasm-tools` on the PATH to compare with.");
        return Ok(());
    };
    let lines = bench.scaled(1_000_000);
    let title = format!("{lines} lines on one thread, and {} validating `wat`", version.trim());
    heading(&title, &["Command", "wasm-tools", "Ours", "Speed-up", "In CPU time"]);
    let wat = bench.input("wat", lines)?;
    for shape in ["real", "program"] {
        let ours = bench.command("asm", &bench.input(shape, lines)?).on_one_thread();
        let theirs = peer("validate", &wat.path).on_one_thread();
        pairs([(format!("`asm` on `{shape}`"), theirs, ours)], bench.rounds());
    }
    Ok(())
}

fn structures(bench: &Bench) -> io::Result<()> {
    let lines = bench.scaled(100_000);
    let shapes = bench.shapes(&[Purpose::Realistic, Purpose::FaultyLibrary]).map(|it| it.name);
    let inputs = ["program"].into_iter().chain(shapes).map(|shape| bench.input(shape, lines));
    let inputs = inputs.collect::<io::Result<Vec<_>>>()?;
    let costs =
        compare(inputs.iter().map(|it| bench.command("check", it)).collect(), bench.rounds());
    heading(
        &format!("`viua check` on {lines} lines of each structure"),
        &[
            "Shape",
            "Time",
            "Time / `program`",
            "In CPU time",
            "Memory / source",
            "Times incomplete",
        ],
    );
    for (input, cost) in inputs.iter().zip(&costs) {
        let mut check = bench.ours("viua", &["check", "--format", "concise"], &input.path);
        let findings = cost.as_ref().ok().and_then(|_| check.output());
        let incomplete = findings.map(|it| it.matches("[analysis-incomplete]").count());
        row(&[
            format!("`{}`", input.shape.name),
            wall(cost),
            time_ratio(cost, &costs[0]),
            cpu_ratio(cost, &costs[0]),
            memory_share(cost, input.bytes),
            incomplete.map_or("-".into(), |count| count.to_string()),
        ]);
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
    for shape in bench.shapes(&[Purpose::Realistic, Purpose::Ordinary]) {
        let input = bench.input(shape.name, lines)?;
        let rows = [
            ("types", "check"),
            ("doc", "check"),
            ("html", "check"),
            ("fmt", "no-sa"),
            ("dis", "no-sa"),
        ]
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
    let faulty = [Purpose::Faulty, Purpose::FaultyLibrary];
    let purposes =
        [&[Purpose::Realistic, Purpose::Ordinary, Purpose::Hurtful][..], &faulty].concat();
    for shape in bench.shapes(&purposes) {
        let inputs = [bench.input(shape.name, lines)?, bench.input(shape.name, 10 * lines)?];
        let cells = bench.commands().map(|command| {
            if faulty.contains(&shape.purpose) && !matches!(command, "asm" | "check") {
                return String::new();
            }
            let jobs = inputs.iter().map(|input| bench.command(command, input));
            // This table has by far the most figures.
            match &compare(jobs.collect(), bench.rounds().div_ceil(2))[..] {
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

fn projects(bench: &Bench) -> io::Result<()> {
    let count = bench.scaled(1000);
    heading(
        &format!("{count} libraries that import each other, against one file of them all"),
        &["Command", "Many files", "One file", "Ratio", "In CPU time", "In memory"],
    );
    for layout in Layout::ALL {
        let [folder, one_file] = bench.project(layout, count)?;
        for command in bench.commands().filter(|it| ["build", "check", "doc"].contains(it)) {
            let many = if command == "build" { folder.join("main.asm") } else { folder.clone() };
            let jobs = [&many, &one_file].map(|input| bench.ours("viua", &[command], input));
            let costs = compare(jobs.into(), bench.rounds());
            let (many, one) = (&costs[0], &costs[1]);
            row(&[
                format!("{} on `{}`", label(command), layout.name()),
                wall(many),
                wall(one),
                time_ratio(many, one),
                cpu_ratio(many, one),
                ratio(many, one, |cost| cost.memory),
            ]);
        }
    }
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

fn cpython(bench: &Bench) -> io::Result<()> {
    // A launcher, such as pyenv's, would add its own time.
    let ask = "import sys, platform; print(sys.executable); print(platform.python_version())";
    let answer =
        bench.job(&bench.args.python, &["-c"], Path::new(ask)).output().unwrap_or_default();
    let Some((python, version)) = answer.split_once('\n') else {
        println!("\nThere is no `{}` to compare with.", bench.args.python.display());
        return Ok(());
    };
    let rounds = bench.scaled(5_000_000);
    let title = format!("Running {rounds} rounds, beside Python {}", version.trim());
    heading(&title, &["Shape", "Python", "`viua run`", "Speed-up", "In CPU time"]);
    let twins = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/cpython");
    for shape in bench.shapes(&[Purpose::Running]) {
        let twin = twins.join(shape.name.replace('-', "_") + ".py");
        if !twin.exists() {
            continue;
        }
        // Without the site's packages, which can take longer to start than a twin takes to run.
        let mut theirs = bench.job(Path::new(python.trim()), &["-I", "-S"], &twin);
        theirs.command.arg(rounds.to_string());
        let mut ours = bench.ours("viua", &["run"], &bench.input(shape.name, rounds)?.path);
        if ours.output() != theirs.output() {
            return Err(io::Error::other(format!("`{}` and its twin disagree", shape.name)));
        }
        pairs([(format!("`{}`", shape.name), theirs, ours)], bench.rounds());
    }
    Ok(())
}

fn kernel(bench: &Bench) -> io::Result<()> {
    if bench.args.reference.is_none() {
        return Ok(());
    }
    let rounds = bench.scaled(20_000);
    let columns = ["Shape", "The kernel", "`viua run`", "Speed-up", "In CPU time"];
    heading(&format!("Running {rounds} rounds, beside the reference"), &columns);
    for shape in bench.shapes(&[Purpose::Running]) {
        let module = bench.module(&bench.input(shape.name, rounds)?);
        let (name, ours) = (format!("`{}`", shape.name), bench.ours("viua", &["run"], &module));
        pairs(bench.reference("kernel", &[], &module).map(|it| (name, it, ours)), bench.rounds());
    }
    Ok(())
}
