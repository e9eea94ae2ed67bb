//! Putting words together, and turning our own Markdown into HTML.
//!
//! No text of a user's is ever parsed as Markdown.

use std::borrow::Borrow;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use super::highlight;
use crate::diagnostic::Rule;

/// `a`, `a and b` or `a, b and c`.
pub(super) fn list<S: Borrow<str>>(items: &[S]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} and {}", most.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}

/// The sentences as one paragraph, or `otherwise` if there is none.
pub(super) fn sentences(all: impl IntoIterator<Item: Into<String>>, otherwise: &str) -> String {
    let all: Vec<String> = all.into_iter().map(Into::into).collect();
    if all.is_empty() { otherwise.into() } else { all.join(" ") }
}

/// The HTML of a phrase, without a paragraph round it.
pub(super) fn inline(markdown: &str) -> String {
    let events = Parser::new(markdown).filter(|event| {
        !matches!(event, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph))
    });
    let mut out = String::new();
    html::push_html(&mut out, events);
    out
}

/// Like [`inline`], with links to the index by type: from the names of `types`, and from the names
/// that stand for several of them.
pub(super) fn inline_with_types(markdown: &str, types: &[String]) -> String {
    let groups = ["any", "copyable value", "number"].into_iter().filter(|_| types.len() > 1);
    let mut linked = markdown.to_owned();
    for name in types.iter().map(String::as_str).chain(groups) {
        let is_outside_code = |at: usize| linked[..at].matches('`').count().is_multiple_of(2);
        let is_whole_word = |at: usize| {
            !linked[..at].ends_with(char::is_alphanumeric)
                && !linked[at + name.len()..].starts_with(char::is_alphanumeric)
        };
        // The last mention, as in "a function name, or a register that holds a function".
        let mut mentions = linked.rmatch_indices(name).map(|(at, _)| at);
        if let Some(at) = mentions.find(|&at| is_outside_code(at) && is_whole_word(at)) {
            let link = format!("[{name}](by-type.html#{})", slug(name));
            linked.replace_range(at..at + name.len(), &link);
        }
    }
    inline(&linked)
}

/// The first sentence of some prose.
pub(super) fn first_sentence(text: &str) -> &str {
    let paragraph = text.lines().next().unwrap_or_default();
    paragraph.find(". ").map_or(paragraph, |stop| &paragraph[..=stop])
}

/// A heading that can be linked to.
#[derive(Debug)]
pub(super) struct Heading {
    pub id: String,
    pub text: String,
    /// The text of its section, for search.
    pub words: String,
}

/// A page or part of one, as HTML.
#[derive(Debug)]
pub(super) struct Article {
    pub html: String,
    /// Its headings below the title.
    pub headings: Vec<Heading>,
}

impl Article {
    /// An article whose headings have GitHub's identifiers, after `id_prefix`.
    pub fn new(markdown: &str, id_prefix: &str) -> Self {
        let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
        let (mut changed, mut headings) = (Vec::new(), Vec::<Heading>::new());
        while let Some(event) = events.next() {
            if let (Event::Code(text) | Event::Text(text), Some(heading)) =
                (&event, headings.last_mut())
            {
                heading.words.extend([text.trim(), " "]);
            }
            let mut up_to = |end: TagEnd| -> Vec<_> {
                events.by_ref().take_while(|event| *event != Event::End(end)).collect()
            };
            match event {
                Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                    let contents = up_to(TagEnd::Heading(level));
                    let text = plain(&contents);
                    let id = format!("{id_prefix}{}", slug(&text));
                    let tag = Tag::Heading { level, id: Some(id.clone().into()), classes, attrs };
                    changed.extend(wrapped(tag, contents));
                    let heading = Heading { id, text, words: String::new() };
                    headings.extend((level != HeadingLevel::H1).then_some(heading));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))
                    if matches!(&*language, "asm" | "viua") =>
                {
                    let code = highlight::Snippet(&plain(&up_to(TagEnd::CodeBlock))).to_string();
                    changed.push(Event::Html(code.into()));
                }
                Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                    let contents = up_to(TagEnd::Link);
                    match within_site(&dest_url).map(Into::into) {
                        Some(dest_url) => changed.extend(wrapped(
                            Tag::Link { link_type, dest_url, title, id },
                            contents,
                        )),
                        None => changed.extend(contents),
                    }
                }
                Event::Code(name) if Rule::from_name(&name).is_some() => changed.push(Event::Html(
                    format!("<a href=\"rules.html#{name}\"><code>{name}</code></a>").into(),
                )),
                other => changed.push(other),
            }
        }
        let mut html = String::new();
        html::push_html(&mut html, changed.into_iter());
        Self { html, headings }
    }
}

fn wrapped<'a>(tag: Tag<'a>, contents: Vec<Event<'a>>) -> impl Iterator<Item = Event<'a>> {
    let end = Event::End(tag.to_end());
    [Event::Start(tag)].into_iter().chain(contents).chain([end])
}

fn plain(events: &[Event<'_>]) -> String {
    let texts = events.iter().filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        _ => None,
    });
    texts.collect()
}

/// The identifier that GitHub gives to a heading.
pub(super) fn slug(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.map(|c| if c == ' ' { '-' } else { c.to_ascii_lowercase() }).collect()
}

/// Where a link between the project's Markdown pages leads in the site, if the site has the page.
fn within_site(url: &str) -> Option<String> {
    let (path, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let page = match path.rsplit('/').next()? {
        _ if path.is_empty() || path.starts_with("https://") => path,
        "instructions.md" => "instructions.html",
        "language.md" => "language.html",
        "types.md" => "type-system.html",
        "rules.md" => "rules.html",
        _ => return None,
    };
    Some(format!("{page}{fragment}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lead_within_the_site_or_become_text() {
        let article = Article::new("## A `b`, c\n[x](instructions.md#add) [y](../README.md)", "");
        assert_eq!(
            article.html,
            "<h2 id=\"a-b-c\">A <code>b</code>, c</h2>\n\
             <p><a href=\"instructions.html#add\">x</a> y</p>\n"
        );
    }
}
