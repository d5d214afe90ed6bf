//! Decompositions that cannot end.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::Diagnostics;
use crate::lang::library::{FunctionId, Library};
use crate::lang::syntax::Operator;
use crate::lang::tree::{Expr, Kind};
use crate::model::{Model, Rule, schedule};

/// A function can end if every expression of one of its ways can.
type Ways<'a> = Vec<Vec<&'a Expr>>;

pub(super) fn check(model: &Model, report: &mut Diagnostics) {
    check_meanings(model, report);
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
                model.library[op.id].place,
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
                model.library[*first].place,
                format!("the decomposition of `{}` never ends", model.library[*first].name),
            );
            error.note(cycle.iter().map(|&id| &model.library[id].name).join(" calls "));
            error.help("give one of them a rule that ends in QNN ops");
            if first != second {
                error.also(model.library[*second].place, "the next is here");
            }
        }
    }
}

/// The CPU reference runs a `meaning` in place of its op, so none may lead back to that op.
fn check_meanings(model: &Model, report: &mut Diagnostics) {
    let meanings = || model.qnn_ops.iter().filter_map(|op| Some((op.id, op.meaning.as_ref()?)));
    let of_ops = model.ops.iter().flat_map(|op| {
        let lets = op.lets.iter().map(|binding| &binding.value);
        lets.chain(op.rules.iter().flat_map(Rule::exprs)).map(|expr| (op.id, expr))
    });
    let of_helpers = model.helpers.iter().map(|helper| (helper.id, &helper.body));
    let bodies = meanings().chain(of_ops).chain(of_helpers).into_group_map();
    for (start, _) in meanings() {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(id) = pending.pop() {
            let parts = bodies.get(&id).into_iter().flatten().flat_map(|expr| expr.descendants());
            pending.extend(parts.filter_map(|part| match part.kind {
                Kind::Call(callee, _) => reached.insert(callee).then_some(callee),
                _ => None,
            }));
        }
        if reached.contains(&start) {
            let op = &model.library[start];
            let error =
                report.error(op.place, format!("the meaning of `{}` leads back to it", op.name));
            error.help("build it from other QNN ops");
        }
    }
}

/// A function of `endless` that evaluating `expr` is sure to call.
fn blocker(expr: &Expr, endless: &BTreeMap<FunctionId, Ways<'_>>) -> Option<FunctionId> {
    match &expr.kind {
        Kind::Call(id, _) if endless.contains_key(id) => Some(*id),
        Kind::If { test, then, otherwise, .. } => blocker(test, endless)
            .or_else(|| blocker(then, endless).and(blocker(otherwise, endless))),
        Kind::Match(subject, arms) => blocker(subject, endless).or_else(|| {
            let each = arms.iter().map(|(_, value)| blocker(value, endless));
            each.reduce(Option::and).flatten()
        }),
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
