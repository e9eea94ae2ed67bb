//! Collects the comments that declare types: `; viua: spec ...` and `; viua: type ...`.
//!
//! This only finds each comment and the function that it belongs to. The analyser parses the type.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Finding, Order, Rule};
use crate::ir::{Annotation, BodyKind, Declared, Module};
use crate::source::{Source, Span};
use crate::symbol::Symbol;

/// Adds the declarations among a source's `comments` to its module.
pub(crate) fn collect(
    source: &Source,
    comments: &[Span],
    module: &mut Module,
    findings: &mut Vec<Finding>,
) {
    let mut headers = None;
    let mut specs = FxHashMap::default();
    for (index, &comment) in comments.iter().enumerate().rev() {
        let Some(order) = Order::of(source.slice(comment)) else { continue };
        let span = source.span_of(order.rest);
        match order.verb {
            "type" => module.annotations.push(Annotation { function: None, span }),
            "spec" => {
                let headers = headers.get_or_insert_with(|| Headers::of(source, comments, module));
                match headers.below(index) {
                    Some(function) => {
                        if let Some(later) = specs.insert(function, comment) {
                            findings.push(repeated(&module.symbols[function], comment, later));
                        }
                        module.annotations.push(Annotation { function: Some(function), span });
                    }
                    None => findings.push(misplaced(comment)),
                }
            }
            _ => {}
        }
    }
    module.annotations.reverse();
    let mut first_specs = FxHashMap::default();
    module.annotations.retain(|annotation| {
        annotation.function.is_none_or(|function| {
            *first_specs.entry(function).or_insert(annotation.span) == annotation.span
        })
    });
}

/// For each comment, the function whose opening line is the first code below it.
struct Headers(Vec<Option<Symbol>>);

impl Headers {
    fn of(source: &Source, comments: &[Span], module: &Module) -> Self {
        let bodies = module.bodies().iter().filter(|body| body.kind != BodyKind::Block);
        let signatures = module.declared(Declared::Function);
        let names = bodies.map(|body| body.name_span).chain(signatures.map(|it| it.span));
        // By the written name, because lowering may add a renamed copy of a body.
        let by_line: FxHashMap<_, _> = names
            .filter_map(|name| {
                Some((source.line_of(name.start), module.symbols.get(source.slice(name))?))
            })
            .collect();

        let (mut next_comment, mut header) = (source.span().end, None);
        let mut headers = vec![None; comments.len()];
        for (index, comment) in comments.iter().enumerate().rev() {
            let code = source.slice(Span { start: comment.end, end: next_comment }).trim_ascii();
            if !code.is_empty() {
                header = by_line.get(&source.line_of(source.span_of(code).start)).copied();
            }
            let line = source.line_span(source.line_of(comment.start));
            let is_alone = source.slice(Span { end: comment.start, ..line }).trim().is_empty();
            headers[index] = header.filter(|_| is_alone);
            next_comment = comment.start;
        }
        Self(headers)
    }

    fn below(&self, comment: usize) -> Option<Symbol> {
        self.0[comment]
    }
}

fn misplaced(comment: Span) -> Finding {
    Finding::new(Rule::InvalidSyntax, comment, "this `spec` does not stand above a function")
        .help("put it on a line of its own, above a `.function:`, `.closure:` or `.signature:`")
}

fn repeated(function: &str, first: Span, second: Span) -> Finding {
    Finding::new(Rule::DuplicateDefinition, second, format!("`{function}` has two `spec` comments"))
        .related(first, "the first one")
        .help("join the alternatives with `or`")
}
