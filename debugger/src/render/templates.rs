//! Fills in the templates of the pages.

use serde_json::Value;
use tera::{Context, Tera};

/// Tera escapes all values in a template whose name ends so.
const TEMPLATES: [(&str, &str); 3] = [
    ("graph.xml", include_str!("../../templates/graph.svg.tera")),
    ("profile.html", include_str!("../../templates/profile.html.tera")),
    ("report.html", include_str!("../../templates/report.html.tera")),
];

pub(super) fn render(template: &str, mut values: Value) -> String {
    values["style"] = include_str!("../../templates/report.css").into();
    values["script"] = include_str!("../../templates/report.js").into();
    let mut tera = Tera::new();
    tera.add_raw_templates(TEMPLATES).expect("a test renders every template");
    let context = Context::from_serialize(&values).expect("the values are a map");
    let text = tera.render(template, &context).expect("a test renders every template");
    // XML has no way to write these, not even escaped.
    text.replace(
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
