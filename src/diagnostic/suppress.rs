//! Comments that silence a rule: `; viua: allow(RULE)`, `allow-function` and `allow-file`.

use rustc_hash::FxHashMap;

use super::{Class, Finding, Order, Outline, Rule, closest};
use crate::source::{Source, Span};

const VERBS: [&str; 3] = ["allow", "allow-function", "allow-file"];
/// The verbs of the `viua:` comments that other parts read.
const OTHER_VERBS: [&str; 3] = ["spec", "type", "fmt"];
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
    code: Option<u32>,
    instruction: u32,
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
    /// Reads the source's `comments`, and reports the malformed ones.
    pub fn read(
        source: &'a Source,
        comments: &[Span],
        outline: &'a Outline,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut this = Self { source, outline, requests: Vec::new(), used: FxHashMap::default() };
        // Going backwards finds the code under a run of comments once, not once for each.
        let mut next_comment = source.span().end;
        let mut below = Below { code: None, instruction: next_comment };
        for &comment in comments.iter().rev() {
            let between =
                source.slice(Span { start: comment.end, end: next_comment }).trim_ascii_start();
            if !between.is_empty() {
                below.code = Some(source.span_of(between).start);
            }
            let is_preamble = |line: &str| PREAMBLE.iter().any(|it| line.starts_with(it));
            let mut lines = between.lines().map(str::trim_ascii);
            if let Some(line) = lines.find(|line| !line.is_empty() && !is_preamble(line)) {
                below.instruction = source.span_of(line).start;
            }
            next_comment = comment.start;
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
        let invalid = |part: &str, message: String| {
            Finding::new(Rule::InvalidSuppression, source.span_of(part), message)
        };
        let Some(Order { words, verb, rest }) = Order::of(source.slice(comment)) else {
            let later = source.slice(comment).split(';').flat_map(|part| part.split("--"));
            let Some(order) = later.filter_map(Order::of).find(|it| it.words.contains('(')) else {
                return Ok(());
            };
            return Err(invalid(
                order.words,
                "`viua:` counts only at the start of a comment".into(),
            )
            .help("put the other text after the closing bracket")
            .into());
        };
        match verb {
            "fmt" if !matches!(rest.split_whitespace().next(), Some("on" | "off")) => {
                return Err(invalid(words, "write `viua: fmt off` or `viua: fmt on`".into()).into());
            }
            _ if OTHER_VERBS.contains(&verb) => return Ok(()),
            _ if VERBS.contains(&verb) || verb.is_empty() => {}
            _ => {
                let finding = invalid(verb, format!("a comment cannot ask for `{verb}`"))
                    .help("write `allow`, `allow-function`, `allow-file`, `spec`, `type` or `fmt`");
                return Err(finding
                    .suggest(closest(verb, VERBS.into_iter().chain(OTHER_VERBS)))
                    .into());
            }
        }
        let (list, remark) =
            rest.strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or_default();
        let names: Vec<_> =
            list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        if names.is_empty() || verb.is_empty() {
            return Err(invalid(words, "this comment names no rule to silence".into())
                .help("write `viua: allow(RULE)`, `allow-function(RULE)` or `allow-file(RULE)`")
                .into());
        }
        let (code, mut whole) = self.surroundings(comment, below.code);
        // The user's own words stay: a second comment as it is, and a reason as a comment.
        let reason = remark.trim_start_matches([' ', '\t', ':', ',', '-']);
        if remark.trim_start().starts_with(';') || remark.trim_start().starts_with("--") {
            whole = Span { end: source.span_of(remark.trim_start()).start, ..comment };
        } else if !reason.is_empty() {
            whole = Span { start: source.span_of(words).start, end: source.span_of(reason).start };
        }
        let stands_above = verb == "allow" && code == below.code;
        let further = stands_above.then(|| Scope::Line(source.line_of(below.instruction)));
        let scope = match verb {
            "allow" => code.map(|code| Scope::Line(source.line_of(code))),
            "allow-function" => code.and_then(|code| self.function_at(code)),
            _ => Some(Scope::File),
        };
        for (index, &written) in names.iter().enumerate() {
            let Some(rule) = Rule::from_name(written) else {
                let finding = invalid(written, format!("there is no rule `{written}`"))
                    .help("`viua explain` lists the rules");
                findings.push(finding.suggest(closest(written, Rule::names())));
                continue;
            };
            let name = source.span_of(written);
            let extent = match (names[..index].last(), names.get(index + 1)) {
                (_, Some(next)) => Span { end: source.span_of(next).start, ..name },
                (Some(previous), None) => Span { start: source.span_of(previous).end, ..name },
                (None, None) => whole,
            };
            self.requests.push(Request { rule, scope, further, name, extent });
        }
        Ok(())
    }

    /// The code that a comment speaks of, and what to delete to leave no trace of the comment.
    fn surroundings(&self, comment: Span, next_code: Option<u32>) -> (Option<u32>, Span) {
        let (source, number) = (self.source, self.source.line_of(comment.start));
        let line = source.line_span(number);
        let before = source.slice(Span { end: comment.start, ..line }).trim_ascii();
        if before.is_empty() {
            let is_last = number == source.line_count();
            let end = if is_last { source.span().end } else { source.line_span(number + 1).start };
            (next_code, Span { end, ..line })
        } else {
            let code = source.span_of(before);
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
        let offset = (finding.span != self.source.origin()).then_some(finding.span.start);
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
