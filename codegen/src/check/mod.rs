//! From loaded specs to the checked model. Every mistake is reported, and checking goes on.

mod cases;
mod cycles;
mod declare;
mod op;
pub(crate) mod overrides;
pub(crate) mod products;
mod qnn;
mod quant;
mod reach;
mod rewrite;
mod rows;
mod rules;
pub(crate) mod soc;
mod support;

use itertools::Itertools;

use self::declare::Declarations;
use crate::Diagnostics;
use crate::lang::Scope;
use crate::lang::library::{FunctionId, Library};
use crate::lang::syntax::is_identifier;
use crate::load::{Home, Loaded, Text, raw};
use crate::model::{Helper, Model};

pub(crate) fn check(loaded: Loaded, mut report: Diagnostics) -> Result<Model, Diagnostics> {
    let archs = soc::archs(&loaded.archs, &mut report);
    let socs = soc::socs(
        &loaded.socs,
        &archs.iter().map(|(_, arch)| arch.clone()).collect_vec(),
        &mut report,
    );

    let mut declarations = Declarations::new(archs.iter().map(|(_, arch)| arch.name).collect());
    let qnn_ops = loaded
        .qnn_ops
        .iter()
        .map(|(home, spec)| (home, spec, declarations.qnn_op(spec, &mut report)))
        .collect_vec();
    let helpers = loaded
        .helpers
        .iter()
        .filter_map(|(home, spec)| Some((home, spec, declarations.helper(spec, &mut report)?)))
        .collect_vec();
    let ops = loaded
        .ops
        .iter()
        .filter_map(|(home, spec)| Some((home, spec, declarations.op(home, spec, &mut report)?)))
        .collect_vec();
    let (library, places) = declarations.finish();

    let qnn_ops = qnn_ops
        .into_iter()
        .map(|(home, spec, head)| qnn::check(home, spec, head, &library, &mut report))
        .collect_vec();
    let helpers = helpers
        .into_iter()
        .map(|(home, spec, id)| helper(home, spec, id, &library, &mut report))
        .collect_vec();
    let context = op::Context::new(&library, &qnn_ops, &loaded.twins);
    let ops = ops
        .into_iter()
        .map(|(home, spec, (id, schema))| op::check(home, spec, id, schema, &context, &mut report))
        .collect_vec();
    let rewrites = rewrite::check_all(&loaded.rewrites, &library, &mut report);

    let mut model =
        Model { library, ops, qnn_ops, helpers, rewrites, socs, archs, catalog: loaded.catalog };
    cycles::check(&model, &places, &mut report);
    report.or(|| {
        support::derive(&mut model);
        model.ops.sort_by_cached_key(|op| op.schema.op_name());
        model.qnn_ops.sort_by(|a, b| a.name.cmp(&b.name));
        model
    })
}

fn helper(
    home: &Home,
    spec: &raw::Helper,
    id: FunctionId,
    library: &Library,
    report: &mut Diagnostics,
) -> Helper {
    let function = &library[id];
    let mut scope = Scope::new(library, report);
    function.params.iter().for_each(|param| scope.declare(&param.name, param.ty.clone()));
    let body = scope.check(&spec.body, Some(&function.result));
    for param in &function.params {
        if !scope.is_used(&param.name) && !scope.is_incomplete {
            let span = scope.report.word_in(&spec.signature, &param.name);
            scope
                .report
                .error(span, format!("`{}` is never used", param.name))
                .help("remove the parameter");
        }
    }
    Helper { id, home: home.clone(), doc: spec.doc.as_ref().map(one_line), body }
}

/// Reports a name that cannot be written in an expression or in Rust.
fn check_identifier(name: &Text, report: &mut Diagnostics) -> bool {
    let is_valid = is_identifier(name.as_str())
        && !["if", "else", "let", "true", "false"].contains(&name.as_str());
    if !is_valid {
        let error = report.error(name.span, format!("`{name}` is not an identifier"));
        error.help("use ASCII letters, digits and `_`, and start with a letter");
    }
    is_valid
}

fn one_line(text: &Text) -> String {
    text.as_str().split_whitespace().join(" ")
}
