//! Lays the graph out as a history of commits is: a row for each layer, and a lane for each value
//! that is still to be read. That takes one pass, and reads the same at any depth.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::Layer;

const ROW: usize = 22;
const LANE: usize = 14;
const LABELS: usize = 620;

pub(super) fn of(layers: &[Layer]) -> Value {
    let lanes = assign(&layers.iter().map(|layer| layer.reads.as_slice()).collect_vec());
    let place = |at: usize| (LANE * (lanes[at] + 1), ROW * at + ROW / 2);
    let edge = |from: usize, to: usize| {
        let ((x0, y0), (x1, y1)) = (place(from), place(to));
        format!("M{x0} {y0}V{}Q{x0} {y1} {x1} {y1}", y1 - ROW / 2)
    };
    let edges =
        layers.iter().enumerate().flat_map(|(at, it)| it.reads.iter().map(move |&from| (from, at)));
    let labels = LANE * (lanes.iter().max().unwrap_or(&0) + 2);
    json!({
        "width": labels + LABELS, "height": ROW * layers.len(), "labels": labels, "row": ROW,
        "edges": edges.map(|(from, to)| edge(from, to)).join(""),
        "lanes": (0..layers.len()).map(|at| place(at).0).collect_vec(),
    })
}

/// Each node takes the leftmost lane that no value passes through on its row.
fn assign(reads: &[&[usize]]) -> Vec<usize> {
    let mut last_reader = (0..reads.len()).collect_vec();
    for (at, own) in reads.iter().enumerate() {
        own.iter().for_each(|&read| last_reader[read] = at);
    }
    let mut busy_until: Vec<usize> = Vec::new();
    let lane = |at: usize| {
        let lane = busy_until.iter().position(|&end| end <= at).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(lane + 1), 0);
        busy_until[lane] = last_reader[at];
        lane
    };
    (0..reads.len()).map(lane).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_runs_beside_the_value_that_skips_it() {
        assert_eq!(assign(&[&[], &[0], &[1], &[0, 2], &[3]]), [0, 1, 1, 0, 0]);
    }
}
