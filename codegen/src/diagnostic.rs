//! Mistakes in specs, with their places.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use qnnspec_vocab::{ParseError, closest};
use serde::{Deserialize, Serialize};

use crate::lang::Type;
use crate::load::Text;

/// A list of choices is offered in full up to this length.
const MAX_LISTED_CHOICES: usize = 16;
/// Past this many, the rest are only counted, and no time is spent on their places and help.
const MAX_RENDERED: usize = 200;

/// Bytes of one source file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Debug)]
pub(crate) struct Source {
    pub path: String,
    pub text: String,
}

/// A variable, as an editor shows it.
#[derive(Debug)]
pub(crate) struct Binding {
    pub name: String,
    pub ty: Type,
    /// Text that declares it.
    pub place: Span,
    /// An expression that can read it.
    pub reach: Span,
}

#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub message: String,
    pub span: Option<Span>,
    pub also: Option<(Span, String)>,
    pub note: Option<String>,
    pub help: Option<String>,
    is_rendered: bool,
}

impl Diagnostic {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn note(&mut self, note: impl Into<String>) -> &mut Self {
        self.note = Some(note.into());
        self
    }

    /// The other place of a mistake that involves two.
    pub fn also(&mut self, span: Span, label: &str) -> &mut Self {
        self.also = Some((span, label.to_owned()));
        self
    }

    /// Lists the choices if they are few, and offers the nearest if there is one.
    pub fn suggest<S: AsRef<str>>(
        &mut self,
        typed: &str,
        choices: impl IntoIterator<Item = S>,
    ) -> &mut Self {
        if !self.is_rendered {
            return self;
        }
        let choices: Vec<String> =
            choices.into_iter().map(|choice| choice.as_ref().to_owned()).unique().collect();
        if (1..=MAX_LISTED_CHOICES).contains(&choices.len()) {
            self.note(format!("the choices are {}", quoted(&choices)));
        }
        match closest(typed, &choices) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None if self.help.is_none() => self.help("correct it, or remove it"),
            None => self,
        }
    }
}

/// Names in backticks, separated by commas.
pub(crate) fn quoted(names: impl IntoIterator<Item = impl Display>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).join(", ")
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where `word` stands in `text`, and is not part of a longer one.
pub(crate) fn whole_words(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let stands_alone = |&at: &usize| {
        !text[..at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word)
    };
    text.match_indices(word).map(|(at, _)| at).filter(stands_alone)
}

/// Every mistake that one run found.
#[derive(Debug, Default)]
pub struct Diagnostics {
    pub(crate) sources: Vec<Source>,
    found: Vec<Diagnostic>,
    /// They are noted only for an editor.
    pub(crate) bindings: Option<Vec<Binding>>,
    /// The words of text that could not be read. They are not reported as unknown elsewhere.
    unread: HashSet<String>,
}

impl Diagnostics {
    /// All of them in the order of their places, each with its source line.
    pub fn render(&self, color: bool) -> String {
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        let shown = self.shown().map(|diagnostic| renderer.render(&[self.group(diagnostic)]));
        let total = match self.found.len() {
            0 | 1 => None,
            count @ ..=MAX_RENDERED => Some(format!("error: found {count} mistakes")),
            count => Some(format!("error: found {count} mistakes, and {MAX_RENDERED} are shown")),
        };
        shown.chain(total).join("\n\n")
    }

    pub(crate) fn shown(&self) -> impl Iterator<Item = &Diagnostic> {
        self.found.iter().take(MAX_RENDERED).sorted_by_key(|found| found.span)
    }

    pub(crate) fn add_source(&mut self, path: &str, text: &str) -> usize {
        self.sources.push(Source { path: path.to_owned(), text: text.to_owned() });
        self.sources.len() - 1
    }

    pub(crate) fn error(
        &mut self,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        let (span, message) = (span.into(), message.into());
        let is_rendered = !self.is_full();
        self.found.push(Diagnostic {
            message,
            span,
            also: None,
            note: None,
            help: None,
            is_rendered,
        });
        self.found.last_mut().expect("it was just pushed")
    }

    pub(crate) fn count(&self) -> usize {
        self.found.len()
    }

    /// Forgets what was found since [`Diagnostics::count`] gave `count`.
    pub(crate) fn rewind(&mut self, count: usize) {
        self.found.truncate(count);
    }

    /// The first that was found after [`Diagnostics::count`] gave `count`.
    pub(crate) fn nth(&mut self, count: usize) -> Option<&mut Diagnostic> {
        self.found.get_mut(count)
    }

    /// Keeps one of each mistake that was found since then, in text that was checked several times.
    pub(crate) fn drop_repeats(&mut self, count: usize) {
        let found = self.found.split_off(count).into_iter();
        self.found.extend(found.unique_by(|it| (it.span, it.message.clone())));
    }

    pub(crate) fn any_within(&self, outer: Span) -> bool {
        let mut spans = self.found.iter().filter_map(|diagnostic| diagnostic.span);
        self.is_full()
            || spans.any(|span| {
                span.file == outer.file && (outer.start..outer.end).contains(&span.start)
            })
    }

    pub(crate) fn mark_unread(&mut self, text: &str) {
        let words = text.split(|c| !is_word(c));
        self.unread.extend(words.map(str::to_owned));
    }

    pub(crate) fn may_be_unread(&self, word: &str) -> bool {
        self.unread.contains(word)
    }

    /// Gives `value` if nothing was found.
    pub(crate) fn or<T>(self, value: impl FnOnce() -> T) -> Result<T, Self> {
        if self.found.is_empty() { Ok(value()) } else { Err(self) }
    }

    pub(crate) fn parse<T: FromStr<Err = ParseError>>(&mut self, text: &Text) -> Option<T> {
        text.value.parse().map_err(|error| self.misspelled(text.span, &error)).ok()
    }

    /// The message says what kind of thing was expected, and the help gives examples.
    pub(crate) fn misspelled(
        &mut self,
        span: Span,
        ParseError { found, expected, .. }: &ParseError,
    ) {
        let kind = expected.split([',', '(']).next().unwrap_or_default().trim_end();
        self.error(span, format!("`{found}` is not {kind}")).help(format!("write {expected}"));
    }

    /// `file:line:column`
    pub(crate) fn place(&self, span: Span) -> String {
        let Source { path, text } = &self.sources[span.file];
        let before = &text[..span.start];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{path}:{}:{column}", before.matches('\n').count() + 1)
    }

    /// Where bytes of a scalar's value stand in the file. Quotes, escapes and indentation make
    /// the two differ, but the visible characters keep their order.
    pub(crate) fn within(&self, text: &Text, part: Range<usize>) -> Span {
        if self.is_full() {
            return text.span;
        }
        let Span { file, start, end } = text.span;
        let mut written = self.sources[file].text[start..end].char_indices();
        let places =
            text.value.char_indices().filter(|(_, c)| !c.is_whitespace()).map_while(|(at, c)| {
                let (offset, _) = written.find(|&(_, own)| own == c)?;
                Some((at, start + offset..start + offset + c.len_utf8()))
            });
        let places = places.take_while_inclusive(|(at, _)| *at < part.end).collect_vec();
        let mut inside = places.iter().filter(|(at, _)| part.contains(at));
        match inside.next().or(places.last()) {
            Some(first) => {
                Span { file, start: first.1.start, end: inside.next_back().unwrap_or(first).1.end }
            }
            None => text.span,
        }
    }

    /// Where a name stands in a signature: its first occurrence as a whole word after the `(`.
    pub(crate) fn word_in(&self, text: &Text, word: &str) -> Span {
        let value = text.as_str();
        let found =
            whole_words(value, word).find(|&at| value.find('(').is_none_or(|open| at > open));
        found.map_or(text.span, |at| self.within(text, at..at + word.len()))
    }

    fn is_full(&self) -> bool {
        self.found.len() >= MAX_RENDERED
    }

    fn group<'a>(&'a self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let snippet = |span: Span| {
            let Source { path, text } = &self.sources[span.file];
            let end = span.start + text[span.start..span.end].trim_end().len();
            // The renderer measures all that it is given, so it gets these lines alone.
            let first = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let last = text[end..].find('\n').map_or(text.len(), |at| end + at);
            Snippet::source(&text[first..last])
                .line_start(text[..first].matches('\n').count() + 1)
                .path(path)
                .annotation(AnnotationKind::Primary.span(span.start - first..end - first))
        };
        let also = diagnostic
            .also
            .iter()
            .map(|(span, label)| Level::NOTE.message(format!("{label}: {}", self.place(*span))));
        Group::with_title(Level::ERROR.primary_title(&diagnostic.message))
            .elements(diagnostic.span.map(snippet))
            .elements(also)
            .elements(diagnostic.note.iter().map(|note| Level::NOTE.message(note)))
            .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
    }
}

impl Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}

impl Span {
    /// The place where it starts, for a mistake about a whole map or list.
    pub fn first_byte(self) -> Self {
        Self { end: self.start, ..self }
    }
}
