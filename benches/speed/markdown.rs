//! Measurements as the rows of Markdown tables.

use crate::measure::{Cost, Job, Measured, compare};

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n");
    row(columns);
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

pub fn row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

pub fn cell(measured: &Measured, show: impl Fn(Cost) -> String) -> String {
    measured.clone().map_or_else(|failed| failed.to_string(), show)
}

pub fn time(seconds: f64) -> String {
    let decimals = if seconds < 0.01 { 2 } else { usize::from(seconds < 0.1) };
    format!("{:.decimals$} ms", seconds * 1000.0)
}

pub fn wall(measured: &Measured) -> String {
    cell(measured, |cost| time(cost.wall))
}

pub fn cpu(measured: &Measured) -> String {
    cell(measured, |cost| time(cost.cpu))
}

/// The peak memory over the size of the input.
pub fn memory_share(measured: &Measured, bytes: f64) -> String {
    cell(measured, |cost| format!("{:.1}", cost.memory / bytes))
}

pub fn memory(measured: &Measured) -> String {
    cell(measured, |cost| format!("{:.0} MB", cost.memory / 1e6))
}

pub fn ratio(measured: &Measured, base: &Measured, part: fn(&Cost) -> f64) -> String {
    match (measured, base) {
        (Ok(measured), Ok(base)) => format!("{:.2}", part(measured) / part(base)),
        _ => "-".into(),
    }
}

pub fn time_ratio(measured: &Measured, base: &Measured) -> String {
    ratio(measured, base, |cost| cost.wall)
}

pub fn cpu_ratio(measured: &Measured, base: &Measured) -> String {
    ratio(measured, base, |cost| cost.cpu)
}

/// Rows that each compare a job with another: their times, and the first over the second.
pub fn pairs(pairs: impl IntoIterator<Item = (String, Job, Job)>, rounds: usize) {
    for (name, job, base) in pairs {
        let costs = compare(vec![job, base], rounds);
        let (job, base) = (&costs[0], &costs[1]);
        row(&[name, wall(job), wall(base), time_ratio(job, base), cpu_ratio(job, base)]);
    }
}
