use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_compiler::Problem;
use qnnspec_compiler::artifact::{Artifact, Description, End, Method};
use qnnspec_graph::vocab::SdkVersion;
use qnnspec_graph::{ErrorKind, Registry};
use serde_json::json;

use crate::console::{self, count};
use crate::failure::{Result, Status};
use crate::problem;
use crate::target::find_soc;
use crate::vendor::SdkArgs;

#[derive(clap::Args)]
pub struct Args {
    /// An ExecuTorch program or a context binary, made by qnnspec or not
    #[arg(value_name = "FILE.pte|FILE.bin")]
    file: PathBuf,
    /// Check that it fits this SoC: a name or alias, or the path of a SoC spec
    #[arg(long)]
    soc: Option<String>,
    /// Check that this version of QNN loads it. That SDK need not be installed
    #[arg(long, value_name = "VERSION")]
    sdk: Option<SdkVersion>,
    #[command(flatten)]
    sdk_root: SdkArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    match inspect(args, registry) {
        Err(failure) if args.json => {
            console::note(&failure);
            let (status, problems) = (failure.status(), failure.into_problems());
            console::print_json(&json!({"ok": false, "methods": [], "problems": problems}))?;
            Ok(status)
        }
        outcome => outcome,
    }
}

fn inspect(args: &Args, registry: &Registry) -> Result<Status> {
    let soc = args.soc.as_ref().map(|soc| find_soc(soc, Path::new(""), registry)).transpose()?;
    let artifact = Artifact::read(&args.file)?;
    let description = artifact.describe(&mut args.sdk_root.start_worker(None, None)?)?;
    let Description { built_for, methods } = &description;

    let mut problems = soc.iter().flat_map(|soc| built_for.on_soc(soc, registry)).collect_vec();
    problems.extend(args.sdk.and_then(|sdk| built_for.on_sdk(sdk)));
    if !problems.is_empty() && methods.iter().all(|method| method.partitions == 0) {
        problems = vec![Problem::error(ErrorKind::Unsupported, "no part of it runs on the HTP")];
    }
    let problems = problem::in_file(problems, &args.file);
    let status = problem::status(&problems);
    if args.json {
        console::print_json(&json!({
            "ok": status == Status::Done,
            "soc": built_for.soc(registry).map(|soc| &soc.name),
            "soc_model": built_for.soc_model,
            "htp_arch": built_for.arch,
            "vtcm_mb": built_for.vtcm_mb,
            "fp16": built_for.fp16,
            "sdk": built_for.sdk,
            "methods": methods,
            "problems": problems,
        }))?;
    } else {
        console::print(summary(&description, registry))?;
    }
    problem::note(&problems);
    Ok(status)
}

fn summary(Description { built_for, methods }: &Description, registry: &Registry) -> String {
    let soc = built_for.soc_model.map(|id| match built_for.soc(registry) {
        Some(soc) => format!("{} (id {id})", soc.name),
        None => format!("id {id}"),
    });
    let facts = [
        ("SoC", soc),
        ("Arch", built_for.arch.map(|arch| arch.to_string())),
        ("VTCM", built_for.vtcm_mb.map(|size| format!("{size} MB"))),
        ("SDK", built_for.sdk.map(|sdk| sdk.to_string())),
    ];
    let facts = facts.map(|(key, value)| [key.to_owned(), value.unwrap_or_else(|| "?".into())]);
    [console::table(facts)].into_iter().chain(methods.iter().map(method)).join("\n\n")
}

fn method(method: &Method) -> String {
    let others = match method.other_steps {
        0 => String::new(),
        steps => format!(", {} elsewhere", count(steps, "step")),
    };
    let inputs = method.inputs.iter().map(|it| row("  input", it));
    let rows = inputs.chain(method.outputs.iter().map(|it| row("  output", it)));
    let rows = rows.chain(method.state.iter().map(|it| row("  state", it)));
    let (name, graphs) = (method.name.escape_debug(), count(method.partitions, "graph"));
    format!("{name}: {graphs} on the HTP{others}\n{}", console::table(rows))
}

fn row(role: &str, end: &End) -> [String; 4] {
    let ty = end.shape.as_ref().map(|shape| format!("{}{shape:?}", end.dtype.unwrap_or("?")));
    let map = end.scale.zip(end.zero_point);
    [
        role.to_owned(),
        end.name.as_deref().unwrap_or("?").escape_debug().to_string(),
        ty.unwrap_or_else(|| "not a tensor".to_owned()),
        map.map(|(scale, zero)| format!("scale {scale}, zero point {zero}")).unwrap_or_default(),
    ]
}
