//! What a QNN op lets the quantizer do.

use qnnspec_vocab::{Interval, Technique};

use super::rules;
use crate::Diagnostics;
use crate::lang::{Scope, Type};
use crate::load::{Text, raw};
use crate::model::{Allowance, Input, Model};

pub(super) fn check(spec: &raw::QnnOp, inputs: &[Input], scope: &mut Scope<'_>) -> Vec<Allowance> {
    let each = |(key, written): (&Text, &raw::Allowance)| {
        let technique = scope.report.parse(key)?;
        let position = |name: &Text| {
            let found = inputs.iter().position(|input| input.name == name.value);
            if found.is_none() {
                (scope.report.error(name.span, format!("the op has no input `{name}`")))
                    .suggest(name.as_str(), inputs.iter().map(|input| &input.name));
            }
            found
        };
        let inputs = written.inputs.iter().map(position).collect::<Option<Vec<_>>>()?;
        let (counts, usage) = match technique {
            Technique::Fitting => (2..=3, "the input, the weight, and the bias if there is one"),
            Technique::Scaling if written.form.is_some() => (0..=usize::MAX, "any inputs"),
            Technique::Scaling => (1..=usize::MAX, "at least one input, or give a `form`"),
            Technique::Blocks | Technique::RowScales => (1..=1, "the one constant"),
            Technique::Normalizing => (1..=1, "the one input that it normalizes"),
        };
        if !counts.contains(&inputs.len()) {
            (scope.report.error(key.span, format!("these are not the inputs of `{key}`")))
                .help(format!("list {usage}"));
        }
        let (has_sizes, has_form) = (!written.sizes.is_empty(), written.form.is_some());
        let (is_complete, keys) = match technique {
            Technique::Blocks => (
                (has_sizes || has_form) && !written.sizes.contains(&0),
                "needs `sizes` above 0, or a `form` that ends in an op that has some",
            ),
            Technique::Scaling => (!has_sizes, "takes no `sizes`"),
            Technique::Fitting | Technique::RowScales | Technique::Normalizing => {
                (!has_sizes && !has_form, "takes no `sizes` and no `form`")
            }
        };
        if !is_complete {
            scope.report.error(key.span, format!("`{key}` {keys}"));
        }
        Some(Allowance {
            technique,
            inputs,
            when: written.when.as_ref().map(|text| scope.check(text, Some(&Type::Bool))),
            arch: (written.arch.as_ref().and_then(|text| rules::arch_range(text, scope)))
                .unwrap_or(Interval::ALL),
            sdk: (written.sdk.as_ref().and_then(|text| scope.report.parse(text)))
                .unwrap_or(Interval::ALL),
            sizes: written.sizes.iter().map(|&size| size as usize).collect(),
            form: written.form.clone(),
        })
    };
    spec.allows.iter().filter_map(each).collect()
}

/// Forms are checked after the ops that name them.
pub(super) fn check_forms(model: &Model, report: &mut Diagnostics) {
    let known = || model.forms.iter().map(|form| &form.rewrite.name);
    let named = model.qnn_ops.iter().flat_map(|op| &op.allows).filter_map(|it| it.form.as_ref());
    for name in named.filter(|name| known().all(|own| *own != name.value)) {
        report
            .error(name.span, format!("there is no form `{name}`"))
            .suggest(name.as_str(), known());
    }
}
