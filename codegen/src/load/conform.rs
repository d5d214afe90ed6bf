//! Checks an outline against a JSON Schema, reporting all that does not fit and keeping the rest.

use std::collections::HashMap;

use qnnspec_vocab::closest;
use schemars::Schema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_yaml::{Mapping, Value};

use super::Text;
use super::outline::{Kind, Node};
use crate::Diagnostics;
use crate::diagnostic::Span;

/// The key under which each struct is given its own place.
const SPAN_KEY: &str = "$span";

pub(super) fn to_struct<T: DeserializeOwned>(
    node: &Node,
    schema: &Schema,
    report: &mut Diagnostics,
) -> Option<T> {
    let value = conform(node, schema.as_value(), node.span.first_byte(), report)?;
    let fail = |error| {
        report.error(node.span.first_byte(), format!("cannot read this: {error}"));
    };
    serde_yaml::from_value(value).map_err(fail).ok()
}

/// `key` is the place to blame where the node has no text of its own.
fn conform(node: &Node, schema: &Json, key: Span, report: &mut Diagnostics) -> Option<Value> {
    let choices = choices(schema);
    let choice = |ty: &str| choices.iter().find(|(own, _)| *own == ty).map(|&(_, schema)| schema);
    let place = match &node.kind {
        Kind::Invalid => return None,
        Kind::Null => match (choice("null"), choice("array"), choice("object")) {
            (Some(_), ..) => return Some(Value::Null),
            (_, Some(_), _) => return Some(Value::Sequence(Vec::new())),
            (.., Some(schema)) => return map(&[], key, schema, report),
            _ => key,
        },
        Kind::Scalar(text) => match (choice("string"), choice("boolean"), choice("integer")) {
            (Some(_), ..) => {
                return yaml(&Text { value: text.trim_end().to_owned(), span: node.span });
            }
            (_, Some(_), _) if text.eq_ignore_ascii_case("true") => return Some(true.into()),
            (_, Some(_), _) if text.eq_ignore_ascii_case("false") => return Some(false.into()),
            (.., Some(_)) if text.parse::<u32>().is_ok() => {
                return text.parse::<u32>().ok().map(Value::from);
            }
            _ => node.span,
        },
        Kind::List(items) => match choice("array") {
            Some(schema) => {
                let conforming = items
                    .iter()
                    .filter_map(|item| conform(item, &schema["items"], item.span, report));
                return Some(conforming.collect());
            }
            None => node.span.first_byte(),
        },
        Kind::Map(entries) => match choice("object") {
            Some(schema) => return map(entries, node.span, schema, report),
            None => node.span.first_byte(),
        },
    };
    mismatch(node, choices.first().map_or("", |(ty, _)| ty), place, report);
    None
}

/// Each JSON type that the schema admits, with the part of the schema that describes it.
fn choices(schema: &Json) -> Vec<(&str, &Json)> {
    match (&schema["anyOf"], &schema["type"]) {
        (Json::Array(options), _) => options.iter().flat_map(choices).collect(),
        (_, Json::Array(types)) => {
            types.iter().filter_map(Json::as_str).map(|ty| (ty, schema)).collect()
        }
        (_, ty) => ty.as_str().map(|ty| (ty, schema)).into_iter().collect(),
    }
}

fn map(
    entries: &[(Text, Node)],
    span: Span,
    schema: &Json,
    report: &mut Diagnostics,
) -> Option<Value> {
    let mut seen: HashMap<&str, Span> = HashMap::new();
    let mut conforming = Mapping::new();
    let fields = schema["properties"].as_object();
    for (key, node) in entries {
        let name = match fields {
            Some(fields) if !fields.contains_key(key.as_str()) => {
                report
                    .error(key.span, format!("unknown key `{key}`"))
                    .suggest(key.as_str(), fields.keys());
                // Going on with the key that was meant avoids errors that only follow from this one.
                let absent = fields
                    .keys()
                    .filter(|field| entries.iter().all(|(key, _)| key.value != **field));
                let Some(meant) = closest(key.as_str(), absent) else { continue };
                meant.as_str()
            }
            _ => key.as_str(),
        };
        if let Some(&first) = seen.get(name) {
            report
                .error(key.span, format!("the key `{name}` is repeated"))
                .also(first, "first given")
                .help("keep one of the two");
            continue;
        }
        seen.insert(name, key.span);
        let (entry_key, entry_schema) = match fields {
            Some(fields) => (name.into(), &fields[name]),
            None => (yaml(key)?, &schema["additionalProperties"]),
        };
        match conform(node, entry_schema, key.span, report) {
            Some(value) => drop(conforming.insert(entry_key, value)),
            None if fields.is_none() => report.mark_unread(name),
            None => {}
        }
    }
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
    let missing: Vec<&str> = required.filter(|name| !conforming.contains_key(name)).collect();
    for name in missing.iter().filter(|name| !seen.contains_key(*name)) {
        let error = report.error(span.first_byte(), format!("the key `{name}` is missing"));
        let about = schema["properties"][name]["description"].as_str().unwrap_or_default();
        error.help(format!("add `{name}`. {}", about.replace('\n', " ")).trim_end());
    }
    if fields.is_some() {
        conforming.insert(SPAN_KEY.into(), yaml(&span)?);
    }
    missing.is_empty().then_some(Value::Mapping(conforming))
}

fn mismatch(node: &Node, wanted: &str, place: Span, report: &mut Diagnostics) {
    let (expected, help) = match wanted {
        "array" => ("a list", "start each item with `- `"),
        "object" => ("a map", "write `key: value` pairs"),
        "boolean" => ("`true` or `false`", "write one of the two"),
        "integer" => ("a whole number", "write digits alone"),
        _ => ("text", "put quotes around a value that holds `: ` or starts with `[` or `{`"),
    };
    let found = match &node.kind {
        Kind::Scalar(text) => format!("`{}`", text.lines().next().unwrap_or_default()),
        Kind::List(_) => "a list".to_owned(),
        Kind::Map(_) => "a map".to_owned(),
        Kind::Null | Kind::Invalid => "nothing".to_owned(),
    };
    let help = if matches!(node.kind, Kind::Null) { "give it a value" } else { help };
    report.error(place, format!("expected {expected}, found {found}")).help(help);
}

fn yaml(value: &impl serde::Serialize) -> Option<Value> {
    serde_yaml::to_value(value).ok()
}
