//! A report as files. Whatever the model names stays text in each.

mod chart;
mod lanes;
mod profile;
mod table;
mod templates;

use itertools::Itertools;
use serde_json::{Value, json};

pub use self::profile::{profile_page, profile_trace};
use crate::criterion::default_db;
use crate::names::Number;
use crate::{Layer, Report};
use qnnspec_compiler::inspect::MAX_DB;

/// How far above the default threshold each shade after the first begins, in dB.
const SHADES: [f64; 3] = [6.0, 12.0, 24.0];

impl Report {
    /// One page that needs no other file. `title` names the model.
    pub fn to_html(&self, title: &str) -> String {
        let outputs = self.outputs.iter().map(|output| {
            json!({
                "name": output.name, "diverged": output.diverged,
                "figure": output.mismatches.map_or(decibels(Some(output.sqnr_db)) + " dB", |count| format!("{count} differ")),
            })
        });
        let first = self.layers.iter().position(|layer| layer.diverged);
        self.render(
            "report.html",
            json!({
                "title": title, "soc": self.soc, "precision": self.precision, "samples": self.samples,
                "criterion": format!("{} {}", self.metric, Number(self.threshold)),
                "is_clear": self.is_clear(), "has_first": first.is_some(), "first": first.unwrap_or(0),
                "outputs": outputs.collect_vec(), "chart": chart::of(self),
            }),
        )
    }

    /// The graph, coloured by local error.
    pub fn to_svg(&self) -> String {
        self.render("graph.xml", json!({}))
    }

    /// The suggested overrides, as a file for `--mixed-precision`.
    pub fn to_mixed_precision(&self) -> String {
        qnnspec_compiler::inspect::mixed_precision_file(&self.suggestion())
    }

    fn render(&self, template: &str, mut values: Value) -> String {
        values["layers"] = self.layers.iter().map(shown).collect();
        values["graph"] = lanes::of(&self.layers);
        templates::render(template, values)
    }
}

/// A layer's facts as they are printed, with the numbers that the table sorts by.
fn shown(layer: &Layer) -> Value {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    let number = |value: Option<f64>| value.map_or(String::new(), |it| Number(it).to_string());
    let cell = |value: Option<f64>, text: String| json!({ "key": value.map_or(String::new(), |it| format!("{it:e}")), "text": text });
    let cosine = |value: Option<f64>| value.map_or(String::new(), |it| format!("{it:.5}"));
    let rule = layer.rule.map_or(String::new(), |rule| format!(", rule {rule}"));
    let note = match (layer.cause, &layer.fused_into) {
        (Some(cause), _) => cause.to_string(),
        (None, Some(other)) => format!("fused into {other}"),
        (None, None) => if layer.fused { "fused" } else { "" }.to_owned(),
    };
    let details = [
        ("Why", text(&layer.explanation)),
        ("Try", text(&layer.advice)),
        ("Module", text(&layer.module)),
        ("Source", shortened(&layer.source)),
        ("Spec", layer.spec.map_or(String::new(), |spec| format!("{spec}{rule}"))),
        ("Result", layer.shape.clone()),
        ("Precision", layer.precision.to_string()),
        ("Encoding", text(&layer.encoding)),
        ("QNN ops", layer.qnn_ops.join(", ")),
        ("Local cosine", cosine(layer.local_cosine)),
        ("Local MSE", number(layer.local_mse)),
        ("Local largest error", number(layer.local_max_error)),
        ("Elements that differ", layer.mismatches.map_or(String::new(), |it| it.to_string())),
        ("Spec against PyTorch, dB", decibels(layer.spec_sqnr_db)),
    ];
    let details = details.into_iter().filter(|(_, value)| !value.is_empty());
    json!({
        "node": layer.node, "op": layer.op, "module": text(&layer.module), "note": note,
        "shade": shade(layer), "local": decibels(layer.local_sqnr_db),
        "cells": [
            cell(layer.local_sqnr_db, decibels(layer.local_sqnr_db)),
            cell(layer.sqnr_db, decibels(layer.sqnr_db)),
            cell(layer.cosine, cosine(layer.cosine)),
            cell(layer.mse, number(layer.mse)),
            cell(layer.max_error, number(layer.max_error)),
        ],
        "details": details.map(|(name, value)| json!({ "name": name, "value": value })).collect_vec(),
    })
}

/// A line of Python, without the folder that its package is installed in.
fn shortened(source: &Option<String>) -> String {
    source.iter().flat_map(|line| line.rsplit("/site-packages/").next()).collect()
}

/// The CSS class of a layer's colour.
fn shade(layer: &Layer) -> String {
    match layer.local_sqnr_db {
        _ if layer.diverged => "diverged".to_owned(),
        None => "fused".to_owned(),
        Some(db) => {
            let margin = db - default_db(layer.precision);
            format!("shade{}", SHADES.partition_point(|&start| start <= margin))
        }
    }
}

fn decibels(db: Option<f64>) -> String {
    db.map_or(String::new(), |db| if db < MAX_DB { format!("{db:.1}") } else { "exact".to_owned() })
}
