//! A YAML document as a tree of text with places.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_yaml::Value;

use super::Text;
use crate::Diagnostics;
use crate::diagnostic::Span;

const MAX_DEPTH: usize = 32;
/// Of one list or map. Some checks compare each with every other.
const MAX_ITEMS: usize = 2000;

pub(super) struct Node {
    pub span: Span,
    pub kind: Kind,
}

pub(super) enum Kind {
    Null,
    Scalar(String),
    List(Vec<Node>),
    /// Repeated keys are all there.
    Map(Vec<(Text, Node)>),
    /// Already reported.
    Invalid,
}

impl Node {
    /// How many specs it would be, were it a list of them.
    pub fn item_count(&self) -> usize {
        if let Kind::List(items) = &self.kind { items.len() } else { 1 }
    }

    pub fn has_key(&self, wanted: &str) -> bool {
        matches!(&self.kind, Kind::Map(entries) if entries.iter().any(|(key, _)| key.value == wanted))
    }

    /// Takes the value of a key out of a map.
    pub fn take_key(&mut self, wanted: &str) -> Option<Self> {
        let Kind::Map(entries) = &mut self.kind else { return None };
        Some(entries.remove(entries.iter().position(|(key, _)| key.value == wanted)?).1)
    }

    /// Takes the maps that have a key out of a list, as another list.
    pub fn take_items_with(&mut self, key: &str) -> Self {
        let taken = match &mut self.kind {
            Kind::List(items) => items.extract_if(.., |item| item.has_key(key)).collect(),
            _ => Vec::new(),
        };
        Self { span: self.span, kind: Kind::List(taken) }
    }

    /// Its contents with every scalar as a string, leaving out the `dropped` keys of each spec.
    pub fn without_keys(&self, dropped: &[&str]) -> Value {
        match &self.kind {
            Kind::Null | Kind::Invalid => Value::Null,
            Kind::Scalar(text) => text.trim().into(),
            Kind::List(items) => items.iter().map(|item| item.without_keys(dropped)).collect(),
            Kind::Map(entries) => {
                let kept = entries.iter().filter(|(key, _)| !dropped.contains(&key.as_str()));
                Value::Mapping(
                    kept.map(|(key, node)| (key.as_str().into(), node.without_keys(&[]))).collect(),
                )
            }
        }
    }
}

pub(super) fn read(path: &str, text: &str, report: &mut Diagnostics) -> Option<Node> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let file = report.add_source(path, &text);
    // The parser counts characters, and spans count bytes.
    let offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let node = Reader { events: Parser::new_from_str(&text), text: &text, offsets, file, report }
        .document();
    if node.is_none() {
        report.mark_unread(&text);
    }
    node
}

struct Reader<'a, Events> {
    events: Events,
    text: &'a str,
    offsets: Vec<usize>,
    file: usize,
    report: &'a mut Diagnostics,
}

impl<'text, Events> Reader<'_, Events>
where
    Events: Iterator<Item = Result<(Event<'text>, saphyr_parser::Span), saphyr_parser::ScanError>>,
{
    fn document(&mut self) -> Option<Node> {
        let mut root = Node { span: self.span(0, 0), kind: Kind::Null };
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Some(root),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, span) => {
                    let node = self.node(event, span, 0)?;
                    match (&root.kind, &node.kind) {
                        (Kind::Null, _) => root = node,
                        (_, Kind::Null) => {}
                        _ => {
                            let error = self
                                .report
                                .error(span.first_byte(), "a file holds one YAML document");
                            error.help(
                                "remove the `---` above, or move the rest to a file of its own",
                            );
                            return None;
                        }
                    }
                }
            }
        }
    }

    fn node(&mut self, event: Event<'text>, mut span: Span, depth: usize) -> Option<Node> {
        if depth > MAX_DEPTH {
            self.report
                .error(span, format!("this nests more than {MAX_DEPTH} deep"))
                .help("flatten it");
            return None;
        }
        let kind = match event {
            Event::Scalar(.., Some(tag)) => {
                let error =
                    self.report.error(span, format!("YAML reads `{tag}` before this as a tag"));
                error.help("put quotes around a value that starts with `!`");
                Kind::Invalid
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if ["", "~", "null"].contains(&&*text) => {
                Kind::Null
            }
            Event::Scalar(text, ..) => Kind::Scalar(text.into_owned()),
            Event::SequenceStart(..) => Kind::List(self.children(&mut span, depth, MAX_ITEMS)?),
            Event::MappingStart(..) => {
                let mut children = self.children(&mut span, depth, 2 * MAX_ITEMS)?.into_iter();
                let pairs = std::iter::from_fn(|| children.next().zip(children.next()));
                Kind::Map(pairs.filter_map(|(key, value)| Some((self.key(key)?, value))).collect())
            }
            _ => {
                let error = self.report.error(span, "YAML aliases are not allowed");
                error.help("write the value out; specs share through `let` and helpers");
                Kind::Invalid
            }
        };
        Some(Node { span, kind })
    }

    /// Reads to the end of a list or a map, and stretches `span` over it.
    fn children(&mut self, span: &mut Span, depth: usize, limit: usize) -> Option<Vec<Node>> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, end) => {
                    span.end = span.end.max(end.end);
                    return Some(children);
                }
                (_, at) if children.len() == limit => {
                    let message = format!("a list or a map has at most {MAX_ITEMS} entries");
                    self.report.error(at.first_byte(), message).help("split it over several files");
                    return None;
                }
                (event, at) => children.push(self.node(event, at, depth + 1)?),
            }
        }
    }

    fn key(&mut self, Node { span, kind }: Node) -> Option<Text> {
        match kind {
            Kind::Scalar(value) => return Some(Text { value, span }),
            Kind::Invalid => {}
            _ => {
                self.report
                    .error(span.first_byte(), "a key must be text")
                    .help("put quotes around it");
            }
        }
        None
    }

    fn next(&mut self) -> Option<(Event<'text>, Span)> {
        match self.events.next()? {
            Ok((event, span)) => Some((event, self.span(span.start.index(), span.end.index()))),
            Err(error) => {
                let mut span = self.span(error.marker().index(), error.marker().index());
                // The parser blames the start of the value that the tab follows.
                if error.info().ends_with("found a tab")
                    && let Some(line) = self.text[span.start..].find("\n\t")
                {
                    span.start += line + 1;
                    span.end = span.start;
                }
                self.report
                    .error(span, format!("this is not valid YAML: {}", error.info()))
                    .help("indent with spaces, and put quotes around a value that holds `: ` or starts with a symbol");
                None
            }
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let byte = |index: usize| self.offsets[index.min(self.offsets.len() - 1)];
        Span { file: self.file, start: byte(start), end: byte(end.max(start)) }
    }
}
