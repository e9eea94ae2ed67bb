//! What must hold for any bytes at all. The tests and the targets in `fuzz/` share these.

use std::io;

use viua_asm::bytecode::{Decoded, Kind};
use viua_asm::diagnostic::{Finding, Rule};
use viua_asm::disassemble::{Disassembly, disassemble};
use viua_asm::docgen::{Listing, terminal};
use viua_asm::imports::{Found, Libraries, Library};
use viua_asm::report::{self, Format};
use viua_asm::source::Sources;
use viua_asm::{Checked, Depth, Options, Source, Target, check, lower, syntax};

/// Links the given modules, and has a native module of every name.
#[derive(Default)]
struct Installed(Vec<Library>);

impl Libraries for Installed {
    fn given(&self) -> &[Library] {
        &self.0
    }

    fn find(&self, _: &str, _: &str) -> io::Result<Option<Found>> {
        Ok(Some(Found::Native))
    }
}

/// Assembles without analysis, as the given kind of module or as the kind that it looks like.
pub fn assemble(text: &str, kind: Option<Kind>) -> Result<Vec<u8>, Vec<Finding>> {
    let target = match kind {
        Some(Kind::Executable) => Target::Executable,
        Some(Kind::Library) => Target::Library,
        None => Target::Either,
    };
    let options = Options { target, depth: Depth::None, ..Options::default() };
    let checked = check(&Source::new("again.asm", text), &options, &Installed::default());
    checked.image().map(|image| image.to_bytes()).ok_or(checked.findings)
}

/// The module disassembles without a caveat, and that assembles to the module.
#[track_caller]
pub fn assert_round_trip(module: &[u8]) {
    let disassembly = disassemble(module).unwrap();
    let text = disassembly.text();
    assert!(disassembly.caveats.is_empty(), "{:?}\n{text}", disassembly.caveats);
    let again = assemble(&text, Some(disassembly.kind));
    assert!(again.as_deref() == Ok(module), "{:#?}\n{text}", again.err());
}

/// Without a caveat, a disassembly gives the module again. Whether its calls are all defined
/// depends on the modules that are installed.
fn assert_faithful(disassembly: &Disassembly, module: &[u8]) {
    let (text, Disassembly { kind, caveats, .. }) = (disassembly.text(), disassembly);
    let is_excused =
        |finding: &Finding| !finding.is_error() || finding.rule == Rule::UndefinedFunction;
    match caveats.is_empty().then(|| assemble(&text, Some(*kind))) {
        Some(Ok(again)) => assert!(again == module, "{text}"),
        Some(Err(findings)) => assert!(findings.iter().all(is_excused), "{findings:#?}\n{text}"),
        None => {}
    }
}

fn assert_located(sources: &Sources, findings: &[Finding]) {
    for finding in findings {
        let labels = finding.related.iter().chain(&finding.witness).map(|label| label.span);
        for span in labels.chain([finding.span]).chain(finding.fix.iter().map(|fix| fix.span)) {
            let source = sources.file(span);
            assert!(source.text().get(source.relative(span).range()).is_some(), "{finding:#?}");
        }
    }
}

/// Any text is lowered, or refused, with findings that point into it.
pub fn parser(bytes: &[u8]) {
    let source = Source::from_bytes("fuzz.asm", bytes.to_vec());
    let mut findings = Vec::new();
    let module = lower::lower(&source, None, &mut findings);
    assert!(module.is_some() || findings.iter().any(Finding::is_error));
    assert_located(&Sources::from(&source), &findings);
    for comment in syntax::comments(source.text()) {
        assert!(source.slice(comment).starts_with([';', '-']));
    }
}

/// Any bytes are refused at an offset, or else can be disassembled, linked and analysed.
pub fn module_reader(bytes: &[u8]) {
    let disassembly = match disassemble(bytes) {
        Ok(disassembly) => disassembly,
        Err(error) => return assert!(error.offset <= bytes.len(), "{error}"),
    };
    assert_faithful(&disassembly, bytes);
    if disassembly.kind == Kind::Library {
        let module = Decoded::read(bytes).unwrap().module;
        let calls =
            module.body_ids().map(|id| format!("frame %0\ncall %0 {}\n", module.name_of(id)));
        let text = format!(".function: main/0\n{}return\n.end\n", calls.collect::<String>());
        let library = Library { path: "fuzz.module".into(), bytes: bytes.into() };
        analyse(&Source::new("user.asm", text), &Installed(vec![library]));
    }
}

/// Any text is analysed and reported on. Its module, if it has one, survives a round trip.
pub fn pipeline(bytes: &[u8]) {
    let source = Source::from_bytes("fuzz.asm", bytes.to_vec());
    let checked = analyse(&source, &Installed::default());
    terminal::listing(&mut io::sink(), &Listing::new(checked.file()), false).unwrap();
    if let Ok(module) = assemble(source.text(), None) {
        assert_faithful(&disassemble(&module).unwrap(), &module);
        assert!(checked.image().is_none_or(|image| image.to_bytes() == module));
    }
}

fn analyse(source: &Source, libraries: &Installed) -> Checked {
    let options = Options { target: Target::Either, depth: Depth::Describe, ..Options::default() };
    let checked = check(source, &options, libraries);
    assert_located(&checked.sources, &checked.findings);
    for format in [Format::Full, Format::Sarif] {
        report::write(&mut io::sink(), format, false, (&checked).into()).unwrap();
    }
    if let Some(mut image) = checked.image() {
        checked.strip_unused(&mut image);
        Decoded::read(&image.to_bytes()).unwrap();
    }
    checked
}
