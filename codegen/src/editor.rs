//! What an editor asks of specs that may have mistakes. Not a stable interface.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_vocab::DType;

use crate::diagnostic::{Binding, Span, is_word, whole_words};
pub use crate::emit::prose;
use crate::lang::Type;
use crate::lang::builtins::BUILTINS;
use crate::lang::library::{Function, FunctionKind, Library};
use crate::lang::tree::TargetField;
use crate::load::{BUILT_IN, Loader};
use crate::{Diagnostics, check, on_deep_stack};

/// Both count from 0, and the column counts UTF-16 units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug, Clone)]
pub struct Place<'a> {
    pub path: &'a str,
    /// The text of a built-in spec, which is in no file. `path` is then relative to `specs/`.
    pub built_in: Option<&'a str>,
    pub range: Range<Position>,
}

#[derive(Debug)]
pub struct Mistake<'a> {
    /// `None` for one with the folder as a whole.
    pub place: Option<Place<'a>>,
    pub message: String,
    pub also: Option<(Place<'a>, &'a str)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    Op,
    Function,
    Type,
    Namespace,
    Variable,
    /// Of the call that the cursor is in.
    Parameter,
    Field,
    Constant,
}

#[derive(Debug)]
pub struct Symbol<'a> {
    /// As it is typed where the cursor is.
    pub name: String,
    pub kind: SymbolKind,
    pub signature: String,
    pub doc: Option<&'a str>,
    pub place: Option<Place<'a>>,
}

/// A folder of specs, as far as it could be checked.
pub struct Analysis {
    library: Library,
    report: Diagnostics,
}

impl Analysis {
    /// `catalog` has the built-in specs, unless the folder is a whole set of its own.
    pub fn new(
        dir: Option<&Path>,
        catalog: Option<&str>,
        unsaved: HashMap<PathBuf, String>,
    ) -> Self {
        on_deep_stack(|| {
            let mut report = Diagnostics::default();
            report.bindings = Some(Vec::new());
            let mut loader = Loader::new(&mut report);
            loader.unsaved = unsaved;
            catalog.into_iter().for_each(|catalog| loader.catalog(catalog));
            dir.into_iter().for_each(|dir| loader.folder(dir));
            let loaded = loader.finish();
            Self { library: check::analyze(loaded, &mut report).library, report }
        })
    }

    pub fn mistakes(&self) -> impl Iterator<Item = Mistake<'_>> {
        self.report.shown().map(|found| {
            let more = [("note", &found.note), ("help", &found.help)].into_iter();
            let more =
                more.filter_map(|(label, text)| Some(format!("\n{label}: {}", text.as_ref()?)));
            Mistake {
                place: found.span.map(|span| self.place(span)),
                message: format!("{}{}", found.message, more.format("")),
                also: found.also.as_ref().map(|(span, label)| (self.place(*span), &**label)),
            }
        })
    }

    /// Each helper, record and built-in, local ones too.
    pub fn functions(&self) -> impl Iterator<Item = Symbol<'_>> {
        let defined = self.library.functions.iter().filter(|it| !it.name.contains('.'));
        defined.map(|it| self.function(it, &it.name)).chain(builtins())
    }

    /// What could stand at the cursor. The editor picks those that fit the letters before it.
    pub fn completions(&self, path: &Path, position: Position) -> Vec<Symbol<'_>> {
        let Some(cursor) = self.cursor(path, position) else { return Vec::new() };
        // A variable hides the earlier ones of its name, and the overloads of a built-in are one.
        self.symbols(cursor).into_iter().unique_by(|it| (it.name.clone(), it.kind)).collect()
    }

    /// What the word under the cursor means. An overloaded built-in has several meanings.
    pub fn meanings(&self, path: &Path, position: Position) -> Vec<Symbol<'_>> {
        let Some(cursor) = self.cursor(path, position) else { return Vec::new() };
        let text = self.text(cursor);
        let end =
            text[cursor.start..].find(|c| !is_word(c)).map_or(text.len(), |at| cursor.start + at);
        let word = &text[text[..end].trim_end_matches(is_word).len()..end];
        // `mean` in `aten.mean.dim(…)` means that overload.
        let rest = text[end..].split(|c| !is_word(c) && c != '.').next().unwrap_or_default();
        let (whole, after) = (format!("{word}{rest}"), text[end..].trim_start());
        let released =
            self.library.released.get(word).map(|&id| self.function(&self.library[id], word));
        let mut symbols = self.symbols(Span { start: end, end, ..cursor });
        symbols.extend(released);
        symbols.retain(|it| it.name == if it.kind == SymbolKind::Op { &whole } else { word });

        let is_called = after.starts_with('(');
        let is_keyword =
            after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>");
        let rank = |it: &Symbol<'_>| match it.kind {
            SymbolKind::Parameter => !is_keyword,
            SymbolKind::Function => !is_called,
            SymbolKind::Op | SymbolKind::Type => false,
            _ => is_called || is_keyword,
        };
        let mut best = symbols.into_iter().min_set_by_key(rank);
        if best.first().is_some_and(|it| it.kind != SymbolKind::Function || it.place.is_some()) {
            best.truncate(1);
        }
        best
    }

    /// All that can follow what is before the word at `cursor`, nearest scope first.
    fn symbols(&self, cursor: Span) -> Vec<Symbol<'_>> {
        let before = self.text(cursor)[..cursor.start].trim_end_matches(is_word);
        let visible = || self.library.visible(cursor.file);
        let helpers =
            visible().filter(|it| !it.name.contains('.')).map(|it| self.function(it, &it.name));
        let Some(receiver) = before.strip_suffix('.').filter(|it| !it.ends_with('.')) else {
            let namespaces = visible().filter_map(|it| Some(it.name.split_once('.')?.0)).unique();
            let namespaces = namespaces.map(|name| plain(name, SymbolKind::Namespace, name));
            let variables = self.variables(cursor).map(|it| self.variable(it));
            let parameters = self
                .callee(before, cursor.file)
                .into_iter()
                .flat_map(|it| self.parameters(it, SymbolKind::Parameter));
            return variables
                .chain(parameters)
                .chain(helpers)
                .chain(builtins())
                .chain(namespaces)
                .chain(constants())
                .collect();
        };
        let path = dotted(receiver);
        let members = self.members(path, cursor);
        if members.iter().any(|it| it.kind != SymbolKind::Field) {
            return members;
        }
        members.into_iter().chain(helpers).chain(builtins()).collect()
    }

    /// The ops of a namespace, the modes of a type, or the fields of a variable.
    fn members(&self, path: &str, cursor: Span) -> Vec<Symbol<'_>> {
        let mut words = path.split('.');
        let first = words.next().unwrap_or_default();
        if let Some(variable) = self.variables(cursor).find(|it| it.name == first) {
            let field = |ty: Type, word| match ty {
                Type::Record(it) => {
                    it.members.iter().find(|(name, _)| name == word).map(|(_, ty)| ty.clone())
                }
                _ => None,
            };
            let ty = words.try_fold(variable.ty.clone(), field);
            let is_own =
                |it: &&Function| it.kind == FunctionKind::Record && Some(&it.result) == ty.as_ref();
            let record = self.library.functions.iter().find(is_own);
            return record
                .into_iter()
                .flat_map(|it| self.parameters(it, SymbolKind::Field))
                .collect();
        }
        if let Some(Type::Modes(modes)) = self.library.find_type(path, cursor.file) {
            let place =
                self.library.find(path, cursor.file).map(|id| self.place(self.library[id].place));
            let mode = |name: &String| Symbol {
                place: place.clone(),
                ..plain(name, SymbolKind::Constant, &format!("{path}.{name}"))
            };
            return modes.members.iter().map(mode).collect();
        }
        let ops = self.library.visible(cursor.file).filter_map(|op| {
            let rest = op.name.strip_prefix(path)?.strip_prefix('.')?;
            Some(self.function(op, rest.strip_suffix(".default").unwrap_or(rest)))
        });
        ops.collect()
    }

    /// The function of the innermost call that is open at the end of `before`.
    fn callee(&self, before: &str, file: usize) -> Option<&Function> {
        let mut depth = 0;
        let opens = |c: char| {
            depth += i32::from(")]}".contains(c)) - i32::from("([{".contains(c));
            depth < 0
        };
        let head = before[..=before.rfind(opens)?].strip_suffix('(')?;
        let path = dotted(head);
        let names = [path, &format!("{path}.default"), path.rsplit('.').next()?];
        Some(&self.library[names.iter().find_map(|name| self.library.find(name, file))?])
    }

    /// Innermost first.
    fn variables(&self, cursor: Span) -> impl Iterator<Item = &Binding> {
        let text = self.text(cursor);
        let reaches = move |it: &&Binding| {
            // Spaces that were just typed are not yet part of the expression.
            let typed = text[..cursor.start].trim_end().len();
            let is_declared = it.place.start <= cursor.start || it.place.start >= it.reach.end;
            it.reach.file == cursor.file
                && it.reach.start <= cursor.start
                && typed <= it.reach.end
                && is_declared
        };
        self.report.bindings.iter().flatten().rev().filter(reaches)
    }

    fn variable(&self, Binding { name, ty, place, .. }: &Binding) -> Symbol<'_> {
        let symbol = plain(name, SymbolKind::Variable, &format!("{name}: {ty}"));
        Symbol { place: Some(self.place(self.word(*place, name))), ..symbol }
    }

    fn parameters<'a>(
        &'a self,
        function: &'a Function,
        kind: SymbolKind,
    ) -> impl Iterator<Item = Symbol<'a>> {
        let rest = Span { end: self.text(function.place).len(), ..function.place };
        function.params.iter().map(move |param| Symbol {
            place: Some(self.place(self.word(rest, &param.name))),
            ..plain(&param.name, kind, &format!("{}: {}", param.name, param.ty))
        })
    }

    fn function<'a>(&'a self, function: &'a Function, name: &str) -> Symbol<'a> {
        let kind = match function.kind {
            FunctionKind::Aten | FunctionKind::Qnn => SymbolKind::Op,
            FunctionKind::Helper => SymbolKind::Function,
            FunctionKind::Record | FunctionKind::Modes => SymbolKind::Type,
        };
        let (doc, place) = (function.doc.as_deref(), Some(self.place(function.place)));
        Symbol { doc, place, ..plain(name, kind, &function.signature()) }
    }

    fn text(&self, span: Span) -> &str {
        &self.report.sources[span.file].text
    }

    /// The first place where `word` stands in `span`.
    fn word(&self, span: Span, word: &str) -> Span {
        let found = whole_words(&self.text(span)[span.start..span.end], word).next();
        found.map_or(span, |at| Span {
            start: span.start + at,
            end: span.start + at + word.len(),
            ..span
        })
    }

    fn cursor(&self, path: &Path, Position { line, column }: Position) -> Option<Span> {
        let file = self.report.sources.iter().position(|it| Path::new(&it.path) == path)?;
        let mut lines = self.report.sources[file].text.split('\n');
        let before: usize = lines.by_ref().take(line as usize).map(|it| it.len() + 1).sum();
        let mut units = 0;
        let passed = lines.next()?.chars().take_while(|c| {
            units += c.len_utf16() as u32;
            units <= column
        });
        let start = before + passed.map(char::len_utf8).sum::<usize>();
        Some(Span { file, start, end: start })
    }

    fn place(&self, span: Span) -> Place<'_> {
        let (path, text) = (&self.report.sources[span.file].path, self.text(span));
        let position = |at: usize| Position {
            line: text[..at].matches('\n').count() as u32,
            column: text[..at].rsplit('\n').next().unwrap_or_default().encode_utf16().count()
                as u32,
        };
        let end = span.start + text[span.start..span.end].trim_end().len();
        let relative = path.strip_prefix(BUILT_IN);
        Place {
            path: relative.unwrap_or(path),
            built_in: relative.map(|_| text),
            range: position(span.start)..position(end),
        }
    }
}

/// The names and dots that `text` ends in.
fn dotted(text: &str) -> &str {
    let path = &text[text.trim_end_matches(|c| is_word(c) || c == '.').len()..];
    path.rsplit("..").next().unwrap_or(path)
}

fn plain<'a>(name: &str, kind: SymbolKind, signature: &str) -> Symbol<'a> {
    Symbol { name: name.to_owned(), kind, signature: signature.to_owned(), doc: None, place: None }
}

fn builtins<'a>() -> impl Iterator<Item = Symbol<'a>> {
    BUILTINS.iter().map(|it| Symbol {
        doc: Some(it.doc),
        ..plain(&it.name, SymbolKind::Function, it.signature)
    })
}

fn constants<'a>() -> impl Iterator<Item = Symbol<'a>> {
    let fields = TargetField::ALL.into_iter().map(|(name, _, ty)| (name, ty));
    let all = fields.chain(DType::ALL.iter().map(|dtype| (dtype.name(), Type::DType)));
    all.map(|(name, ty)| plain(name, SymbolKind::Constant, &format!("{name}: {ty}")))
}
