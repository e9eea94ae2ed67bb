//! Reads the `; viua: type` and `; viua: spec` comments.

use super::cfg::Graphs;
use super::signatures::{Known, Signatures};
use crate::diagnostic::{Finding, Rule, closest};
use crate::source::{Sources, Span};
use crate::types::{Definitions, Mistake, Types};

pub fn read<'t>(
    program: &Graphs<'_>,
    sources: &Sources,
    types: &Types<'t>,
    findings: &mut Vec<Finding>,
) -> Signatures<'t> {
    let (module, signatures) = (program.module, Signatures::default());
    let file = |span: Span| sources.index_of(span) as u32;
    let (mut definitions, mut mistakes) = (Definitions::default(), Vec::new());
    for annotation in module.annotations.iter().filter(|it| it.function.is_none()) {
        mistakes.extend(
            definitions.define(sources.slice(annotation.span), file(annotation.span)).err(),
        );
    }
    mistakes.extend(definitions.mistakes(types, &module.symbols));

    let mut specs: Vec<_> =
        module.annotations.iter().filter_map(|it| Some((it.function?, it.span))).collect();
    // The declaration above a body goes last, and so wins over those above its signatures.
    specs.sort_by_key(|&(name, span)| {
        module.definition(name).is_some_and(|id| file(module[id].span) == file(span))
    });
    for (name, span) in specs {
        let signature =
            match definitions.signature(sources.slice(span), file(span), types, &module.symbols) {
                Ok(signature) => signature,
                Err(mistake) => {
                    mistakes.push(mistake);
                    continue;
                }
            };
        let count = signature.parameters.len();
        match program.arity(name).filter(|&arity| usize::from(arity) != count) {
            Some(arity) => {
                let message = format!(
                    "`{}` has an arity of {arity}, but this declares one of {count}",
                    &module.symbols[name]
                );
                findings.push(
                    Finding::new(Rule::InvalidDeclaration, span, message)
                        .help("give one type for each parameter"),
                );
            }
            None => signatures.insert(
                name,
                Known { signature, is_declared: true, can_write: !program.is_native(name) },
            ),
        }
    }

    let mut located: Vec<_> =
        mistakes.into_iter().filter_map(|mistake| locate(sources, mistake)).collect();
    located.sort_by_key(|finding| finding.span);
    located.dedup_by_key(|finding| finding.span);
    findings.append(&mut located);
    signatures
}

fn locate(
    sources: &Sources,
    Mistake { text, message, candidates }: Mistake<'_>,
) -> Option<Finding> {
    let has_text = |whole: &str| {
        (whole.as_ptr()..=whole.as_bytes().as_ptr_range().end).contains(&text.as_ptr())
    };
    let source = sources.iter().find(|source| has_text(source.text()))?;
    let finding = Finding::new(Rule::InvalidDeclaration, source.span_of(text), message);
    let help = "types are written as `viua doc` prints them; `viua explain invalid-declaration` has examples";
    Some(finding.help(help).suggest(closest(text, candidates.iter().map(String::as_str))))
}
