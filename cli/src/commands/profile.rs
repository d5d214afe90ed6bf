use std::path::{Path, PathBuf};
use std::slice;

use itertools::Itertools;
use qnnspec_compiler::{Cost, LayerCost, ModuleCost, Profile, Tuned, Verify};
use qnnspec_graph::Registry;
use serde_json::json;

use crate::console::{self, Meter, count};
use crate::destination::{self, Destination};
use crate::device::{self, DeviceArgs};
use crate::failure::{Result, Status};
use crate::models::ShapeArgs;
use crate::problem;
use crate::quantization::QuantArgs;
use crate::target::TargetArgs;
use crate::tuning::{self, TuneArgs};
use crate::vendor::SdkArgs;

const PAGE: &str = "profile.html";
const TRACE: &str = "trace.json";

#[derive(clap::Args)]
#[command(mut_arg("soc", |soc| soc.required_unless_present("device")))]
pub struct Args {
    /// A file from torch.export.save
    #[arg(value_name = "MODEL.pt2")]
    model: PathBuf,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    sdk: SdkArgs,
    #[command(flatten)]
    device: DeviceArgs,
    /// A folder for profile.html, and for trace.json, which Perfetto opens
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How many layers and modules the tables list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Do not run the binary first, and so leave out any repair of a wrong result
    #[arg(long, conflicts_with = "device")]
    no_verify: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    quant: QuantArgs,
    #[command(flatten)]
    tune: TuneArgs,
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let empty = json!({"cycles": null, "estimated_on": null, "layers": []});
    let (found, tuned) = match profile(args, registry) {
        Err(failure) if args.json => return failure.print_as_json(empty),
        found => found?,
    };
    problem::note(&found.warnings);
    if args.json {
        let mut document = json!(found);
        (document["ok"], document["problems"]) = (json!(true), json!(found.warnings));
        document["tuning"] = json!(tuned);
        console::print_json(&document)?;
    } else {
        let summary = summary(&found, args.top, args.output.as_deref());
        console::print(
            [summary].into_iter().chain(tuned.iter().flat_map(tuning::summary)).join("\n"),
        )?;
    }
    Ok(Status::Done)
}

fn profile(args: &Args, registry: &Registry) -> Result<(Profile, Option<Tuned>)> {
    let (mut product, model) = (args.target.product(registry)?, args.shape.read_one(&args.model)?);
    args.tune.check(slice::from_ref(&model))?;
    args.output.iter().try_for_each(|folder| destination::create_folder(folder))?;
    let probe = |name| args.output.as_ref().map(|it| Destination::probe(it.join(name))).transpose();
    let (page, trace) = (probe(PAGE)?, probe(TRACE)?);

    let device = args.device.attach(&mut product, registry)?;
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.compiler(&model, product, registry)?.with_progress(&show);
    let mut quantized = args.sdk.prepare(compiler.with_splitting(true), &model, device)?;
    args.quant.save(slice::from_ref(&quantized))?;
    let mut verify = Verify::default();
    verify.is_enabled = !args.no_verify;
    let tuned = args.tune.apply(&mut quantized, &verify, 1, false)?;
    let found = quantized.profile(&verify)?;

    if let Some((page, trace)) = page.zip(trace) {
        let title = args.model.file_name().unwrap_or_default().to_string_lossy();
        page.write(qnnspec_debugger::profile_page(&found, &title).as_bytes())?;
        trace.write(qnnspec_debugger::profile_trace(&found).as_bytes())?;
    }
    Ok((found, tuned))
}

fn summary(found: &Profile, top: usize, folder: Option<&Path>) -> String {
    let bytes =
        |bytes| if bytes == 0 { String::new() } else { format!("{:>9}", console::size(bytes)) };
    let cells = |name: String, kind: String, cost: &Cost, note: String| {
        [
            name,
            kind,
            format!("{:9}", cost.cycles),
            format!("{:4.1}%", found.percent(cost.cycles)),
            cost.unit.map_or("", |it| it.name()).to_owned(),
            bytes(cost.read_bytes + cost.written_bytes),
            bytes(cost.spilled_bytes),
            bytes(cost.peak_vtcm_bytes),
            note,
        ]
    };
    let table = |[name, kind, note]: [&str; 3], rows: Vec<_>| {
        let heading =
            [name, kind, "   cycles", "share", "unit", "    moved", "  spilled", "     VTCM", note];
        console::table([heading.map(str::to_owned)].into_iter().chain(rows))
    };
    let layer = |own: &LayerCost| {
        let place = own.source.iter().flat_map(|it| it.split(": ").next()?.rsplit('/').next());
        cells(
            own.node.clone(),
            own.op.clone(),
            &own.cost,
            own.module.iter().map(String::as_str).chain(place).join(", "),
        )
    };
    let module = |own: &ModuleCost| {
        cells(own.module.clone(), own.layers.to_string(), &own.cost, String::new())
    };
    // A module of one layer is in the first table, and of a wrapper and its content one will do.
    let modules = found.modules.iter().filter(|it| it.layers > 1);
    let modules = modules.coalesce(|outer, inner| {
        let is_same = outer.layers == inner.layers && inner.module.starts_with(&outer.module);
        if is_same { Ok(inner) } else { Err((outer, inner)) }
    });
    let modules = modules.take(top).map(module).collect_vec();

    let mut parts =
        vec![table(["layer", "op", "place"], found.layers.iter().take(top).map(layer).collect())];
    parts.extend((!modules.is_empty()).then(|| table(["module", "layers", ""], modules)));
    parts.push(totals(found, folder));
    parts.join("\n\n")
}

fn totals(found: &Profile, folder: Option<&Path>) -> String {
    let Profile { soc, estimated_on, total, estimated_ms, .. } = found;
    let borrowed =
        if soc == estimated_on { String::new() } else { format!(", since {soc} has no estimate") };
    let busy = found.busy_cycles.iter();
    let busy = busy.map(|(unit, &cycles)| format!("{} {:.0}%", unit.name(), found.percent(cycles)));
    let [read, written, spilled, peak, vtcm] = [
        total.read_bytes,
        total.written_bytes,
        total.spilled_bytes,
        total.peak_vtcm_bytes,
        found.vtcm_bytes,
    ]
    .map(console::size);
    let mut lines = vec![
        format!(
            "{} cycles in {}, or {estimated_ms:.2} ms, as simulated for {estimated_on}{borrowed}",
            total.cycles,
            count(found.layers.len(), "layer")
        ),
        format!("busy: {}", busy.format(", ")),
        format!(
            "memory: {read} read, {written} written, {spilled} of it spilled; VTCM: up to {peak} of {vtcm}"
        ),
    ];
    lines.extend(found.device.iter().map(device::summary));
    lines
        .extend(folder.map(|it| {
            format!("report: {}, {}", it.join(PAGE).display(), it.join(TRACE).display())
        }));
    lines.join("\n")
}
