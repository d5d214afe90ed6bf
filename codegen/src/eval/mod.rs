//! Runs the checked model, for specs that are read when the program runs.
//!
//! Each module does what the one of its name in [`emit`](crate::emit) writes code for, and calls
//! the same methods of the builder in the same order. So both build the same graph.

mod builtins;
mod expr;
mod qnn;
mod registry;
mod rules;
mod value;

use std::collections::HashMap;
use std::sync::OnceLock;

use qnnspec_graph::Registry;
use qnnspec_graph::qnn::QnnOpDef;

use crate::lang::library::FunctionId;
use crate::model::{Helper, Model, Op};

/// It lives as long as the program does, as generated code would.
struct Evaluator {
    model: &'static Model,
    ops: HashMap<FunctionId, &'static Op>,
    helpers: HashMap<FunctionId, &'static Helper>,
    /// Set once they are made, since their functions refer to this evaluator.
    qnn_ops: OnceLock<HashMap<FunctionId, &'static QnnOpDef>>,
}

/// Adds the specs of `model` that are not built in to `base`. `built_in` has the others.
pub(crate) fn extend(base: Registry, model: Model, built_in: &Registry) -> Registry {
    let model: &'static Model = Box::leak(Box::new(model));
    let evaluator: &'static Evaluator = Box::leak(Box::new(Evaluator {
        model,
        ops: model.ops.iter().map(|op| (op.id, op)).collect(),
        helpers: model.helpers.iter().map(|helper| (helper.id, helper)).collect(),
        qnn_ops: OnceLock::new(),
    }));
    let stands_alone = model.qnn_ops.iter().all(|op| !op.home.is_built_in);
    evaluator.qnn_ops.get_or_init(|| {
        let each = model.qnn_ops.iter().map(|op| match op.home.is_built_in {
            true => (op.id, built_in.qnn_op(&op.name).expect("regen wrote it and the catalog")),
            false => (op.id, leak(evaluator.qnn_op(op, stands_alone))),
        });
        each.collect()
    });
    evaluator.add_to(base)
}

impl Evaluator {
    fn qnn_def(&self, id: FunctionId) -> &'static QnnOpDef {
        self.qnn_ops.wait()[&id]
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_all<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}
