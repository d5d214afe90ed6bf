//! The error along the depth of the model.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::Report;
use qnnspec_compiler::inspect::MAX_DB;

/// The plot's edges, in the units of its `viewBox`.
const LEFT: f64 = 40.0;
const RIGHT: f64 = 990.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 190.0;
/// Figures beyond these are drawn on the edge.
const SHOWN_DB: [f64; 2] = [-20.0, 100.0];
const TICK_DB: f64 = 10.0;

pub(super) fn of(report: &Report) -> Value {
    let layers = &report.layers;
    let threshold = (report.metric == "sqnr").then_some(report.threshold);
    let figures = layers.iter().flat_map(|layer| [layer.sqnr_db, layer.local_sqnr_db]).flatten();
    let figures = figures.filter(|&db| db < MAX_DB).chain(threshold);
    let ticks = figures.map(|db| db.clamp(SHOWN_DB[0], SHOWN_DB[1]) / TICK_DB);
    let (low, high) = ticks.minmax().into_option().unwrap_or_default();
    let (low, high) = (low.floor(), high.floor() + 1.0);

    let x = |at: usize| tenths(LEFT + (RIGHT - LEFT) * (at as f64 + 0.5) / layers.len() as f64);
    let y = |db: f64| {
        tenths(BOTTOM - (BOTTOM - TOP) * ((db / TICK_DB - low) / (high - low)).clamp(0.0, 1.0))
    };
    let line = layers.iter().enumerate().filter_map(|(at, it)| {
        Some(format!("{},{}", x(at), y(it.sqnr_db.filter(|&db| db < MAX_DB)?)))
    });
    let dots = layers.iter().enumerate().filter_map(|(at, layer)| {
        let db = layer.local_sqnr_db.filter(|&db| db < MAX_DB || layer.diverged)?;
        Some(json!({ "layer": at, "x": x(at), "y": y(db) }))
    });
    let tick =
        |tick: i32| json!({ "db": tick * TICK_DB as i32, "y": y(f64::from(tick) * TICK_DB) });
    json!({
        "left": LEFT, "right": RIGHT, "line": line.format(" ").to_string(), "dots": dots.collect_vec(),
        "radius": if layers.len() > 300 { 2 } else { 4 },
        "ticks": (low as i32..=high as i32).map(tick).collect_vec(),
        "thresholds": threshold.into_iter().map(y).collect_vec(),
    })
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
