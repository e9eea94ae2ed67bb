//! Comments that silence a rule: `; viua: allow(RULE)`, `allow-function` and `allow-file`.

use rustc_hash::FxHashMap;

use super::{Class, Finding, Outline, Rule, closest};
use crate::source::{Source, Span};

const MARKER: &str = "viua:";
const VERBS: [&str; 3] = ["allow", "allow-function", "allow-file"];
/// The directives that lead up to an instruction.
const PREAMBLE: [&str; 4] = [".mark:", ".name:", ".iota:", ".unused:"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scope {
    Line(usize),
    Function(Span),
    File,
}

/// One rule that one comment names.
#[derive(Debug)]
struct Request {
    rule: Rule,
    /// `None` if the line or function that it needs is not there.
    scope: Option<Scope>,
    /// The line of the instruction, for a comment that stands above its directives.
    further: Option<Scope>,
    name: Span,
    /// What to delete to withdraw it.
    extent: Span,
}

impl Request {
    fn keys(&self) -> impl Iterator<Item = (Scope, Rule)> {
        self.scope.into_iter().chain(self.further).map(|scope| (scope, self.rule))
    }
}

/// Where things start under a comment, past any other comments.
#[derive(Clone, Copy)]
struct Below {
    code: usize,
    instruction: usize,
}

/// The suppression comments of one source.
#[derive(Debug)]
pub struct Suppressions<'a> {
    source: &'a Source,
    outline: &'a Outline,
    requests: Vec<Request>,
    /// Whether each rule has been silenced in each scope that asks for it.
    used: FxHashMap<(Scope, Rule), bool>,
}

impl<'a> Suppressions<'a> {
    /// A quick test that spares most files the search for their comments.
    pub fn may_be_in(text: &str) -> bool {
        memchr::memmem::find_iter(text.as_bytes(), MARKER)
            .any(|at| !text[at + MARKER.len()..].starts_with(':'))
    }

    /// Whether the words of a comment are addressed to the analyser rather than to people.
    pub fn is_order(words: &str) -> bool {
        words.trim_start().strip_prefix(MARKER).is_some_and(|rest| !rest.starts_with(':'))
    }

    /// Reads the source's `comments`, and reports the malformed ones.
    pub fn read(
        source: &'a Source,
        comments: &[Span],
        outline: &'a Outline,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut this = Self { source, outline, requests: Vec::new(), used: FxHashMap::default() };
        let text = source.text();
        // Going backwards finds the code under a run of comments once, not once for each.
        let mut next_comment = text.len();
        let mut below = Below { code: text.len(), instruction: text.len() };
        for &comment in comments.iter().rev() {
            let between = text[comment.end as usize..next_comment].trim_ascii_start();
            if !between.is_empty() {
                below.code = next_comment - between.len();
            }
            let is_preamble = |line: &str| PREAMBLE.iter().any(|it| line.starts_with(it));
            let mut lines = between.lines().map(str::trim_ascii);
            if let Some(line) = lines.find(|line| !line.is_empty() && !is_preamble(line)) {
                below.instruction = span_of(source, line).start as usize;
            }
            next_comment = comment.start as usize;
            if let Err(finding) = this.read_comment(comment, below, findings) {
                findings.push(*finding);
            }
        }
        this.used = this.requests.iter().flat_map(Request::keys).map(|key| (key, false)).collect();
        this
    }

    fn read_comment(
        &mut self,
        comment: Span,
        below: Below,
        findings: &mut Vec<Finding>,
    ) -> Result<(), Box<Finding>> {
        let source = self.source;
        let words = source.slice(comment).trim_start_matches([';', '-']).trim();
        let invalid = |part: &str, message: String| {
            Finding::new(Rule::InvalidSuppression, span_of(source, part), message)
        };
        if !Self::is_order(words) {
            let mut later = words.split(';').flat_map(|part| part.split("--")).map(str::trim);
            let Some(order) = later.find(|it| Self::is_order(it) && it.contains('(')) else {
                return Ok(());
            };
            return Err(invalid(order, "`viua:` counts only at the start of a comment".into())
                .help("put the other text after the closing bracket")
                .into());
        }
        let (verb, rest) = words[MARKER.len()..].split_once('(').unwrap_or_default();
        let (verb, list) = (verb.trim(), rest.split_once(')').unwrap_or_default().0);
        let names: Vec<_> =
            list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        if names.is_empty() {
            return Err(invalid(words, "this comment names no rule to silence".into())
                .help("write `viua: allow(RULE)`, `allow-function(RULE)` or `allow-file(RULE)`")
                .into());
        }
        let (code, whole) = self.surroundings(comment, below.code);
        let stands_above = verb == "allow" && code == Some(below.code as u32);
        let further = stands_above.then(|| Scope::Line(source.line_of(below.instruction as u32)));
        let scope = match verb {
            "allow" => code.map(|code| Scope::Line(source.line_of(code))),
            "allow-function" => code.and_then(|code| self.function_at(code)),
            "allow-file" => Some(Scope::File),
            _ => {
                let finding = invalid(verb, format!("a comment cannot ask for `{verb}`"))
                    .help("write `allow`, `allow-function` or `allow-file`");
                return Err(finding.suggest(closest(verb, VERBS)).into());
            }
        };
        for (index, &written) in names.iter().enumerate() {
            let Some(rule) = Rule::from_name(written) else {
                let finding = invalid(written, format!("there is no rule `{written}`"))
                    .help("`viua explain` lists the rules");
                findings.push(finding.suggest(closest(written, Rule::names())));
                continue;
            };
            let name = span_of(source, written);
            let extent = match (names[..index].last(), names.get(index + 1)) {
                (_, Some(next)) => Span { end: span_of(source, next).start, ..name },
                (Some(previous), None) => Span { start: span_of(source, previous).end, ..name },
                (None, None) => whole,
            };
            self.requests.push(Request { rule, scope, further, name, extent });
        }
        Ok(())
    }

    /// The code that a comment speaks of, and what to delete to leave no trace of the comment.
    fn surroundings(&self, comment: Span, next_code: usize) -> (Option<u32>, Span) {
        let (source, text) = (self.source, self.source.text());
        let line = source.line_span(source.line_of(comment.start));
        let before = source.slice(Span { end: comment.start, ..line }).trim_ascii();
        if before.is_empty() {
            let end = line.end as usize;
            let next_line = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
            let code = (next_code < text.len()).then_some(next_code as u32);
            (code, Span::new(line.start as usize, next_line))
        } else {
            let code = span_of(source, before);
            (Some(code.start), Span { start: code.end, ..line })
        }
    }

    fn function_at(&self, offset: u32) -> Option<Scope> {
        self.outline.around(offset).map(|(span, _)| Scope::Function(span))
    }

    /// Drops the findings that the comments silence.
    pub fn silence(&mut self, findings: &mut Vec<Finding>) {
        findings.retain(|finding| finding.is_fatal() || !self.silences(finding, None));
    }

    fn silences(&mut self, finding: &Finding, also: Option<Scope>) -> bool {
        let offset = (!finding.is_about_file()).then_some(finding.span.start);
        let line = offset.map(|offset| Scope::Line(self.source.line_of(offset)));
        let function = offset.and_then(|offset| self.function_at(offset));
        let mut silenced = false;
        for scope in [line, function, Some(Scope::File), also].into_iter().flatten() {
            if let Some(used) = self.used.get_mut(&(scope, finding.rule)) {
                (*used, silenced) = (true, true);
            }
        }
        silenced
    }

    /// Reports the requests that silenced nothing in a source that was analysed.
    pub fn report_unused(mut self, findings: &mut Vec<Finding>) {
        // What was not analysed has no findings to silence.
        if findings.iter().any(|found| found.is_fatal() || found.rule == Rule::AnalysisIncomplete) {
            return;
        }
        // An error can hide the finding that a comment was written for.
        let is_certain = !findings.iter().any(Finding::is_error);
        let mut requests = std::mem::take(&mut self.requests);
        // Those that silence this very rule are judged last.
        requests.sort_by_key(|request| request.rule == Rule::UnusedSuppression);
        for request in requests {
            if request.keys().any(|key| self.used[&key]) {
                continue;
            }
            let Request { rule, scope, name, extent, .. } = request;
            let reason = match scope {
                _ if rule.class() == Class::Fatal => "its errors cannot be silenced",
                Some(Scope::Line(_)) => "the line has no such finding",
                Some(Scope::Function(_)) => "the function has no such finding",
                Some(Scope::File) => "the file has no such finding",
                None => "the line or function that it needs is not there",
            };
            let message = format!("allowing `{rule}` here silences nothing: {reason}");
            let finding = Finding::new(Rule::UnusedSuppression, name, message).help("remove it");
            if rule == Rule::UnusedSuppression || !self.silences(&finding, scope) {
                findings.push(if is_certain { finding.fix(extent, "") } else { finding });
            }
        }
    }
}

/// Where a slice of the source's text lies.
fn span_of(source: &Source, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.text().as_ptr().addr();
    Span::new(start, start + part.len())
}
