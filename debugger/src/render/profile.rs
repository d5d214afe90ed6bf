//! A profile as a page, and as a trace for Perfetto.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_compiler::{Cost, LayerCost, Profile, Span};
use qnnspec_graph::aten::NodeId;
use qnnspec_htp::Unit;
use serde_json::{Value, json};

use super::{shortened, templates};

/// The chart has a column for each so many-th of the time, however many kernels there are.
const COLUMNS: u64 = 900;
const VTCM_HEIGHT: u64 = 40;

/// One page that needs no other file. `title` names the model.
pub fn profile_page(profile: &Profile, title: &str) -> String {
    let percent = |cycles| format!("{:.1}", profile.percent(cycles));
    let lanes = profile.busy_cycles.iter().map(|(&unit, &busy)| {
        json!({"unit": unit, "busy": format!("{:.0}", profile.percent(busy)), "bars": bars(profile, unit)})
    });
    let modules = profile.modules.iter().filter(|it| it.layers > 1).map(
        |own| json!({"path": own.module, "share": percent(own.cost.cycles), "unit": own.cost.unit}),
    );
    let Cost { cycles, read_bytes, written_bytes, spilled_bytes, peak_vtcm_bytes, .. } =
        profile.total;
    let measured = profile.device.iter().filter(|it| !it.is_emulator);
    let measured = measured.map(|it| format!("{:.3} ms on {}", it.latency.median_ms, it.address));
    let values = json!({
        "title": title, "soc": profile.soc, "estimated_on": profile.estimated_on,
        "precision": profile.precision, "cycles": cycles, "measured": measured.collect_vec(),
        "milliseconds": format!("{:.2}", profile.estimated_ms),
        "read": kib(read_bytes), "written": kib(written_bytes), "spilled": kib(spilled_bytes),
        "peak": kib(peak_vtcm_bytes), "vtcm": kib(profile.vtcm_bytes), "vtcm_line": vtcm_line(profile),
        "lanes": lanes.collect_vec(), "modules": modules.collect_vec(),
        "layers": profile.layers.iter().map(|layer| shown(profile, layer)).collect_vec(),
    });
    templates::render("profile.html", values)
}

/// In Chrome's trace format, with each kernel named after its layer.
pub fn profile_trace(profile: &Profile) -> String {
    let (timeline, layers) = (&profile.timeline, positions(profile));
    let microseconds = |cycles: u64| cycles as f64 / timeline.clock_mhz;
    let process = format!("HTP, as simulated for {}", profile.estimated_on);
    let process = json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": process}});
    let lanes = timeline.lanes.iter().map(|(lane, name)| {
        json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": lane, "args": {"name": name}})
    });
    let kernels = timeline.spans.iter().map(|Span { kernel, node, .. }| {
        let layer = &profile.layers[layers[node]];
        json!({
            "ph": "X", "name": layer.node, "cat": kernel.unit, "pid": 1, "tid": kernel.lane,
            "ts": microseconds(kernel.start), "dur": microseconds(kernel.cycles),
            "args": {
                "kernel": kernel.name, "op": layer.op, "module": layer.module, "cycles": kernel.cycles,
                "read_bytes": kernel.read_bytes, "written_bytes": kernel.written_bytes,
            },
        })
    });
    let vtcm = timeline.vtcm_use.iter().map(|&(cycle, bytes)| {
        json!({"ph": "C", "name": "VTCM", "pid": 1, "ts": microseconds(cycle), "args": {"bytes": bytes}})
    });
    let events = [process].into_iter().chain(lanes).chain(kernels).chain(vtcm);
    format!("{{\"traceEvents\": [\n{}\n]}}\n", events.format(",\n"))
}

fn positions(profile: &Profile) -> HashMap<Option<NodeId>, usize> {
    profile.layers.iter().map(|layer| layer.id).zip(0..).collect()
}

fn column(profile: &Profile, cycle: u64) -> u64 {
    (cycle * COLUMNS / profile.total.cycles.max(1)).min(COLUMNS - 1)
}

/// The runs of columns in which one layer has a unit. Of several in a column, the longest kernel shows.
fn bars(profile: &Profile, unit: Unit) -> Vec<Value> {
    let (layers, mut columns) = (positions(profile), vec![None; COLUMNS as usize]);
    for Span { kernel, node, .. } in
        profile.timeline.spans.iter().filter(|it| it.kernel.unit == unit)
    {
        for at in column(profile, kernel.start)..=column(profile, kernel.end() - 1) {
            columns[at as usize] = columns[at as usize].max(Some((kernel.cycles, layers[node])));
        }
    }
    let runs = columns.into_iter().map(|own| own.map(|(_, layer)| layer)).dedup_with_count();
    let placed = runs.scan(0, |x, (width, layer)| {
        *x += width;
        Some(layer.map(|layer| json!({"layer": layer, "x": *x - width, "width": width})))
    });
    placed.flatten().collect()
}

/// The points of a line through the most that the VTCM holds in each column.
fn vtcm_line(profile: &Profile) -> String {
    let changes =
        profile.timeline.vtcm_use.iter().map(|&(cycle, bytes)| (column(profile, cycle), bytes));
    let peaks = changes.into_grouping_map().max().into_iter().sorted();
    let height =
        |bytes: u64| VTCM_HEIGHT.saturating_sub(bytes * VTCM_HEIGHT / profile.vtcm_bytes.max(1));
    peaks.map(|(x, bytes)| format!("{x},{}", height(bytes))).join(" ")
}

fn shown(profile: &Profile, layer: &LayerCost) -> Value {
    let (cost, module) = (&layer.cost, layer.module.clone().unwrap_or_default());
    let size = |bytes| json!({"key": bytes, "text": if bytes == 0 { String::new() } else { kib(bytes).to_string() }});
    let units =
        cost.cycles_by_unit.iter().map(|(unit, cycles)| format!("{} {cycles}", unit.name()));
    let kernels =
        layer.kernels.iter().map(|it| format!("{} ({}) {}", it.name, it.unit.name(), it.cycles));
    let details = [
        ("Module", module.clone()),
        ("Source", shortened(&layer.source)),
        ("QNN ops", layer.qnn_ops.join(", ")),
        ("Cycles", units.format(", ").to_string()),
        ("Kernels", kernels.format(", ").to_string()),
    ];
    let details = details.into_iter().filter(|(_, value)| !value.is_empty());
    json!({
        "node": layer.node, "op": layer.op, "module": module, "unit": cost.unit,
        "cells": [
            {"key": cost.cycles, "text": cost.cycles},
            {"key": cost.cycles, "text": format!("{:.1}%", profile.percent(cost.cycles))},
            size(cost.read_bytes + cost.written_bytes), size(cost.spilled_bytes), size(cost.peak_vtcm_bytes),
        ],
        "details": details.map(|(name, value)| json!({"name": name, "value": value})).collect_vec(),
    })
}

fn kib(bytes: u64) -> u64 {
    bytes.div_ceil(1024)
}
