//! Decompositions that cannot end.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::Diagnostics;
use crate::diagnostic::Span;
use crate::lang::library::{FunctionId, Library};
use crate::lang::syntax::Operator;
use crate::lang::tree::{Expr, Kind};
use crate::model::{Model, schedule};

/// A function can end if every expression of one of its ways can.
type Ways<'a> = Vec<Vec<&'a Expr>>;

pub(super) fn check(model: &Model, places: &[Span], report: &mut Diagnostics) {
    let mut endless: BTreeMap<FunctionId, Ways<'_>> =
        model.helpers.iter().map(|helper| (helper.id, vec![vec![&helper.body]])).collect();
    for op in &model.ops {
        let steps = op
            .rules
            .iter()
            .zip(schedule(&op.lets, &op.rules))
            .filter(|(rule, _)| rule.value().is_some());
        let ways: Ways<'_> = steps
            .map(|(rule, lets)| {
                lets.concat().iter().map(|binding| &binding.value).chain(rule.exprs()).collect()
            })
            .collect();
        if ways.iter().flatten().any(|expr| repeats_itself(expr, op.id, &model.library)) {
            let error = report.error(
                places[op.id.0],
                format!(
                    "a rule of `{}` calls it again with the same arguments",
                    model.library[op.id].name
                ),
            );
            error.help("call it for a simpler case, or build the result from other ops");
        } else if !ways.is_empty() {
            endless.insert(op.id, ways);
        }
    }
    loop {
        let can_end = |ways: &Ways<'_>| {
            ways.iter().any(|way| way.iter().all(|expr| blocker(expr, &endless).is_none()))
        };
        let ending =
            endless.iter().filter(|(_, ways)| can_end(ways)).map(|(&id, _)| id).collect_vec();
        if ending.is_empty() {
            break;
        }
        endless.retain(|id, _| ending.binary_search(id).is_err());
    }

    // Those that merely call into a cycle are not to blame.
    let next = |id: &FunctionId| {
        endless[id].last().into_iter().flatten().find_map(|expr| blocker(expr, &endless))
    };
    let mut seen = BTreeSet::new();
    for &start in endless.keys() {
        let path = std::iter::successors(Some(start), next)
            .take_while_inclusive(|&id| seen.insert(id))
            .collect_vec();
        let cycle = &path[path.iter().position(|id| Some(id) == path.last()).unwrap_or(0)..];
        if let [first, second, ..] = cycle {
            let error = report.error(
                places[first.0],
                format!("the decomposition of `{}` never ends", model.library[*first].name),
            );
            error.note(cycle.iter().map(|&id| &model.library[id].name).join(" calls "));
            error.help("give one of them a rule that ends in QNN ops");
            if first != second {
                error.also(places[second.0], "the next is here");
            }
        }
    }
}

/// A function of `endless` that evaluating `expr` is sure to call.
fn blocker(expr: &Expr, endless: &BTreeMap<FunctionId, Ways<'_>>) -> Option<FunctionId> {
    match &expr.kind {
        Kind::Call(id, _) if endless.contains_key(id) => Some(*id),
        Kind::If { test, then, otherwise, .. } => blocker(test, endless)
            .or_else(|| blocker(then, endless).and(blocker(otherwise, endless))),
        Kind::Binary(Operator("&&" | "||"), left, _) => blocker(left, endless),
        Kind::Closure(..) => None,
        _ => expr.children().into_iter().find_map(|child| blocker(child, endless)),
    }
}

fn repeats_itself(expr: &Expr, id: FunctionId, library: &Library) -> bool {
    let Kind::Call(callee, arguments) = &expr.kind else { return false };
    let mut pairs = arguments.iter().zip(library[id].passed());
    *callee == id
        && pairs.all(|(argument, param)| argument.kind == Kind::Variable(param.name.clone()))
}
