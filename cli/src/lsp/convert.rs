//! What the checker knows, in the protocol's types.

use itertools::Itertools;
use lsp_types::{
    CompletionItem, CompletionItemKind, Documentation, Hover, HoverContents, MarkupContent,
    MarkupKind, Position, Range,
};
use qnnspec_codegen::editor::{self, Place, Symbol, SymbolKind};

pub fn position(Position { line, character }: Position) -> editor::Position {
    editor::Position { line, column: character }
}

pub fn range(place: &Place<'_>) -> Range {
    let [start, end] =
        [place.range.start, place.range.end].map(|it| Position::new(it.line, it.column));
    Range { start, end }
}

/// `order` keeps the nearest scope at the top of the editor's list.
pub fn completion((order, symbol): (usize, Symbol<'_>)) -> CompletionItem {
    let kind = match symbol.kind {
        SymbolKind::Op | SymbolKind::Function => CompletionItemKind::FUNCTION,
        SymbolKind::Type => CompletionItemKind::STRUCT,
        SymbolKind::Namespace => CompletionItemKind::MODULE,
        SymbolKind::Variable => CompletionItemKind::VARIABLE,
        SymbolKind::Parameter => CompletionItemKind::PROPERTY,
        SymbolKind::Field => CompletionItemKind::FIELD,
        SymbolKind::Constant => CompletionItemKind::CONSTANT,
    };
    CompletionItem {
        insert_text: (symbol.kind == SymbolKind::Parameter).then(|| format!("{} = ", symbol.name)),
        label: symbol.name,
        kind: Some(kind),
        detail: Some(symbol.signature),
        documentation: symbol
            .doc
            .map(|doc| Documentation::MarkupContent(markdown(editor::prose(doc)))),
        sort_text: Some(format!("{order:04}")),
        ..Default::default()
    }
}

pub fn hover(meanings: &[Symbol<'_>]) -> Option<Hover> {
    let section = |Symbol { signature, doc, .. }: &Symbol<'_>| {
        format!("```rust\n{signature}\n```\n{}", editor::prose(doc.unwrap_or_default()))
    };
    let contents = HoverContents::Markup(markdown(meanings.iter().map(section).join("\n\n")));
    (!meanings.is_empty()).then_some(Hover { contents, range: None })
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
