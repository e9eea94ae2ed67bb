//! The one path from sources to their findings and their modules, which every command takes.

mod checked;
mod options;
mod requirements;

use rustc_hash::FxHashMap;

use self::checked::{Analysed, encode_own, findings_in};
pub use self::checked::{Checked, CheckedFile, CheckedFiles};
pub use self::options::{Options, Target};
use self::requirements::{check_one_main, check_support, missing_main};
pub use crate::analysis::Depth;
use crate::analysis::{self, World};
use crate::diagnostic::{Finding, Outline, Rule, Suppressions};
use crate::imports::{
    self, Contents, Group, Index, Libraries, Loaded, NameChecker, SourceOptions, Unit,
};
use crate::parallel;
use crate::source::{Source, Sources, Span};

/// Lowers, links and analyses a source, as one program with all that it imports.
pub fn check(source: &Source, options: &Options, libraries: &dyn Libraries) -> Checked {
    let (files, units) = run(&[(source.clone(), options.clone())], libraries, true);
    Checked::new(files, units)
}

/// Checks many sources, lowering each of them and each import once.
///
/// Each executable is analysed as one program with all that it imports. The first source's
/// [`Options::depth`] and [`Options::verify_only`] hold for all.
pub fn check_all(inputs: &[(Source, Options)], libraries: &dyn Libraries) -> CheckedFiles {
    if inputs.is_empty() { CheckedFiles::default() } else { run(inputs, libraries, false).0 }
}

/// With `keeps_libraries`, the returned units still have what it takes to encode the imports.
fn run(
    inputs: &[(Source, Options)],
    libraries: &dyn Libraries,
    keeps_libraries: bool,
) -> (CheckedFiles, Vec<Unit>) {
    let (depth, mut findings) = (inputs[0].1.depth, Vec::new());
    let given = inputs.iter().map(|(source, Options { dialect, levels, .. })| {
        (source.clone(), SourceOptions { dialect: *dialect, levels: levels.clone() })
    });
    let Loaded { sources, mut units } = imports::load(given, libraries, &mut findings);
    let mut groups = link(&units, inputs, libraries, &mut findings);
    let is_first_imported = units.iter().any(|unit| unit.imported().any(|id| id == 0));
    for group in &mut groups {
        group.gather(|id| match keeps_libraries && (id != 0 || is_first_imported) {
            true => units[id].module.clone(),
            false => std::mem::take(&mut units[id].module),
        });
    }
    let will_encode =
        keeps_libraries && !inputs[0].1.verify_only && !findings.iter().any(Finding::is_error);
    let analysed =
        parallel::map(groups, |group| analyse(group, &units, &sources, depth, will_encode));
    let (programs, found): (Vec<_>, Vec<_>) = analysed.into_iter().unzip();
    findings.extend(merged(found));

    let mut files = CheckedFiles::new(sources, programs, &units);
    findings.sort_by_key(|finding| finding.span.start);
    files.outline = outline(&files, &units, &findings);
    let mut rest = findings.into_iter().peekable();
    for (id, unit) in units.iter().enumerate() {
        let Contents::Source { source, levels, comments } = &unit.contents else { continue };
        let is_here = |finding: &Finding| finding.span.start <= source.span().end;
        let mut own: Vec<_> = std::iter::from_fn(|| rest.next_if(is_here)).collect();
        if !comments.is_empty() {
            let mut suppressions = Suppressions::read(source, comments, &files.outline, &mut own);
            suppressions.silence(&mut own);
            // A comment in an imported source may be meant for another program.
            if depth != Depth::None && id < inputs.len() {
                suppressions.report_unused(&mut own);
            }
        }
        levels.apply(&mut own);
        own.sort_by_key(|finding| (finding.span.start, finding.severity, finding.rule));
        files.findings.append(&mut own);
    }
    (files, units)
}

/// Checks what the units ask of each other, and groups them for the analyser.
fn link(
    units: &[Unit],
    inputs: &[(Source, Options)],
    libraries: &dyn Libraries,
    findings: &mut Vec<Finding>,
) -> Vec<Group> {
    let (index, options) = (Index::new(units), &inputs[0].1);
    imports::check_static_links(&index, findings);
    let may_have_main: Vec<_> = inputs.iter().map(|(_, it)| it.target != Target::Library).collect();
    let groups = imports::groups(&index, &may_have_main, findings);

    let mut names = NameChecker::new(&index, libraries);
    let sources = || (0..units.len()).filter(|&id| units[id].source().is_some());
    for id in sources() {
        names.check_uses(id, findings);
        check_support(&units[id].module, options, findings);
    }
    let mut has_main = vec![false; inputs.len()];
    for Group { root, closure, mains, .. } in &groups {
        findings.extend(check_one_main(units, *root, mains));
        has_main[*root] = !mains.is_empty();
        if let Some(&main) = mains.first().filter(|_| options.depth != Depth::None) {
            names.check_program(closure, *root, main, findings);
        }
    }
    if options.depth != Depth::None {
        sources().for_each(|id| names.check_library_signatures(id, findings));
    }
    for (id, (_, options)) in inputs.iter().enumerate() {
        // A main function could be hidden by a line that failed to parse, or lie in a module that
        // failed to load.
        let may_be_hidden =
            || units[id].is_broken || findings.iter().any(|it| it.rule == Rule::InvalidImport);
        if options.target == Target::Executable && !has_main[id] && !may_be_hidden() {
            findings.push(missing_main(&units[id]));
        }
    }
    groups
}

fn analyse(
    group: Group,
    units: &[Unit],
    sources: &Sources,
    depth: Depth,
    will_encode: bool,
) -> (Analysed, Vec<Finding>) {
    let root = units[group.root].source().map(Source::span).unwrap_or_default();
    let (joined, mut findings) = (group.join(), Vec::new());
    let world =
        World { main: joined.main, is_open: joined.main.is_none() || joined.closure.is_open };
    let mut encoded = None;
    let encode = || {
        if will_encode {
            encoded = encode_own(&joined.module, joined.main, &joined.parts);
        }
    };
    let descriptions =
        analysis::analyse(&joined.module, sources, world, depth, &mut findings, encode);
    for finding in findings.iter_mut().filter(|finding| finding.is_about_file()) {
        finding.span = Span { end: root.start, ..root };
    }
    // A library's functions are there for other programs too.
    findings.retain(|finding| finding.rule != Rule::UnusedFunction || root.contains(finding.span));
    (Analysed { joined, descriptions, encoded }, findings)
}

/// The findings of all groups. Where several blame one place in a shared library, the gravest stays.
fn merged(mut found: Vec<Vec<Finding>>) -> Vec<Finding> {
    if found.len() == 1 {
        return found.remove(0);
    }
    let mut speakers = FxHashMap::default();
    for (group, findings) in found.iter().enumerate() {
        for Finding { span, rule, severity, .. } in findings {
            let speaker = speakers.entry((*span, *rule)).or_insert((*severity, group));
            *speaker = (*severity, group).min(*speaker);
        }
    }
    for (group, findings) in found.iter_mut().enumerate() {
        findings.retain(|finding| speakers[&(finding.span, finding.rule)].1 == group);
    }
    found.into_iter().flatten().collect()
}

/// The bodies of the sources that have findings or suppressions.
fn outline(files: &CheckedFiles, units: &[Unit], findings: &[Finding]) -> Outline {
    let comments = units.iter().filter_map(|unit| match &unit.contents {
        Contents::Source { comments, .. } => Some(comments),
        Contents::Compiled(_) => None,
    });
    let needed = files.iter().zip(comments).filter(|(file, comments)| {
        !comments.is_empty() || !findings_in(file.source, findings).is_empty()
    });
    let bodies = needed.flat_map(|(file, _)| {
        file.body_ids().map(move |id| (file.module[id].span, file.module.name_of(id)))
    });
    bodies.collect()
}
