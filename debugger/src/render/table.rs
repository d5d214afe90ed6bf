//! The layers as CSV.

use itertools::Itertools;
use serde_json::{Map, Value};

use crate::Report;

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Report {
    /// A row for each layer, with the keys of its JSON.
    pub fn to_csv(&self) -> String {
        let rows = self
            .layers
            .iter()
            .map(|layer| serde_json::to_value(layer).and_then(serde_json::from_value));
        let rows: Vec<Map<String, Value>> = rows.try_collect().expect("a layer is a map");
        let mut writer = csv::Writer::from_writer(Vec::new());
        let header = rows.first().map(|row| row.keys().cloned().collect_vec());
        for record in
            header.into_iter().chain(rows.iter().map(|row| row.values().map(cell).collect()))
        {
            writer.write_record(record).expect("the rows are equally long");
        }
        let bytes = writer.into_inner().expect("memory takes any write");
        String::from_utf8(bytes).expect("every cell is text")
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start_matches(' ').starts_with(FORMULA_STARTS) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).join(" "),
        other => other.to_string(),
    }
}
