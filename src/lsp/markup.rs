//! Text for a client that may or may not show Markdown.

use gen_lsp_types::{MarkupContent, MarkupKind};

/// A sequence of paragraphs.
pub(super) struct Markup {
    is_markdown: bool,
    paragraphs: Vec<String>,
}

impl Markup {
    pub fn new(is_markdown: bool) -> Self {
        Self { is_markdown, paragraphs: Vec::new() }
    }

    /// Adds Markdown of our own, which also reads well as it is.
    pub fn prose(&mut self, markdown: impl Into<String>) {
        self.paragraphs.push(markdown.into());
    }

    /// Adds source text, or a type.
    pub fn code(&mut self, code: &str) {
        if !self.is_markdown {
            return self.prose(code);
        }
        let longest_run = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.prose(format!("{fence}viua\n{code}\n{fence}"));
    }

    /// Adds a user's text, which stays text.
    pub fn text(&mut self, text: &str) {
        let mut escaped = String::with_capacity(text.len());
        for character in text.chars() {
            escaped.extend((self.is_markdown && character.is_ascii_punctuation()).then_some('\\'));
            escaped.push(character);
        }
        self.prose(escaped);
    }

    /// The content, unless there is none.
    pub fn finish(mut self) -> Option<MarkupContent> {
        self.paragraphs.retain(|paragraph| !paragraph.is_empty());
        let kind = if self.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        let value = self.paragraphs.join("\n\n");
        (!value.is_empty()).then_some(MarkupContent { kind, value })
    }
}
