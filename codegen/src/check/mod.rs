//! From loaded specs to the checked model. Every mistake is reported, and checking goes on.

mod cases;
mod cycles;
mod declare;
mod fault;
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
    let known = archs.iter().map(|(_, arch)| arch.clone()).collect_vec();
    let socs = soc::socs(&loaded.socs, &known, &mut report);

    let mut declarations = Declarations::new(known.iter().map(|arch| arch.name).collect());
    let mut model = Model { socs, archs, ..Model::default() };
    // The built-in specs are checked before a team's own are declared, so that they go on calling
    // each other even if the team's have the same names.
    for is_built_in in [true, false] {
        declarations.start_layer();
        add_layer(&mut model, &loaded, is_built_in, &mut declarations, &mut report);
    }
    let places;
    (model.library, places, model.warnings) = declarations.finish();
    model.catalog = loaded.catalog;

    cycles::check(&model, &places, &mut report);
    report.or(|| {
        support::derive(&mut model);
        model.ops.sort_by_cached_key(|op| op.schema.op_name());
        model.qnn_ops.sort_by(|a, b| a.name.cmp(&b.name));
        model
    })
}

fn add_layer(
    model: &mut Model,
    loaded: &Loaded,
    is_built_in: bool,
    declarations: &mut Declarations,
    report: &mut Diagnostics,
) {
    fn layer<T>(
        specs: &[(Home, T)],
        is_built_in: bool,
    ) -> impl Iterator<Item = &(Home, T)> + Clone {
        specs.iter().filter(move |(home, _)| home.is_built_in == is_built_in)
    }
    let qnn_ops = layer(&loaded.qnn_ops, is_built_in)
        .map(|(home, spec)| (home, spec, declarations.qnn_op(spec, report)))
        .collect_vec();
    let helpers = layer(&loaded.helpers, is_built_in)
        .filter_map(|(home, spec)| Some((home, spec, declarations.helper(home, spec, report)?)))
        .collect_vec();
    let ops = layer(&loaded.ops, is_built_in)
        .filter_map(|(home, spec)| Some((home, spec, declarations.op(home, spec, report)?)))
        .collect_vec();

    let library = declarations.library();
    for (home, spec, head) in qnn_ops {
        model.qnn_ops.push(qnn::check(home, spec, head, library, report));
    }
    for (home, spec, id) in helpers {
        model.helpers.push(helper(home, spec, id, library, report));
    }
    let context = op::Context::new(library, &model.qnn_ops, &loaded.twins);
    for (home, spec, (id, schema)) in ops {
        model.ops.push(op::check(home, spec, id, schema, &context, report));
    }

    let rewrites = layer(&loaded.rewrites, is_built_in);
    rewrite::check_names("rewrites", rewrites.clone().map(|(_, spec)| &spec.rewrite), report);
    model
        .rewrites
        .extend(rewrites.map(|(home, spec)| rewrite::rewrite(home, spec, library, report)));
    let forms = layer(&loaded.forms, is_built_in);
    rewrite::check_names("forms", forms.clone().map(|(_, spec)| &spec.form), report);
    model.forms.extend(forms.map(|(home, spec)| fault::form(home, spec, library, report)));
    let faults = layer(&loaded.faults, is_built_in);
    rewrite::check_names("faults", faults.clone().map(|(_, spec)| &spec.fault), report);
    for (home, spec) in faults {
        model.faults.push(fault::fault(home, spec, &model.forms, library, report));
    }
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
