use std::path::{Path, PathBuf};
use std::slice;
use std::{fs, io};

use itertools::Itertools;
use qnnspec_compiler::{Problem, Unroller, tensors};
use qnnspec_debugger::{Criterion, Debugger, Error, Layer, Report, Sample, Values};
use qnnspec_graph::{Registry, aten};
use serde_json::json;

use crate::console::{self, ERROR, HEADING, Meter, count};
use crate::destination::{self, Destination};
use crate::device::DeviceArgs;
use crate::failure::{Failure, Result, Status};
use crate::models::ShapeArgs;
use crate::quantization::QuantArgs;
use crate::search::{Found, SearchArgs, finite};
use crate::target::TargetArgs;
use crate::vendor::SdkArgs;
use crate::{problem, samples};

/// How many layers the terminal's table lists.
const SHOWN_LAYERS: usize = 10;
/// The threshold is for the worst sample, and a search goes by all of them together.
const SUGGESTION_ROOM_DB: f64 = 3.0;
const SUGGESTION_FILE: &str = "mixed-precision.yaml";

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
    /// Test samples: tensor files, or folders of them
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    input: Vec<PathBuf>,
    /// PyTorch's own values by node name, in a .safetensors or .npz file for each sample
    #[arg(long, value_name = "FILE", num_args = 1..)]
    reference: Vec<PathBuf>,
    /// What decides whether a layer diverges
    #[arg(long, default_value = "sqnr")]
    metric: Metric,
    /// The worst value of the metric that is still clear [default: by precision]
    #[arg(long, allow_negative_numbers = true, value_parser = finite)]
    #[arg(required_if_eq_any = [("metric", "mse"), ("metric", "max-error")])]
    threshold: Option<f64>,
    /// A folder for report.html, layers.csv, graph.svg and mixed-precision.yaml
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write each layer's values on the HTP and on the CPU into that folder too
    #[arg(long, requires = "output")]
    dump: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    quant: QuantArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Metric {
    /// The ratio of signal to error, in dB
    Sqnr,
    Cosine,
    Mse,
    MaxError,
}

/// A report, the search that `--target-db` made before it, and the one behind its suggestion.
struct Findings {
    report: Report,
    search: Option<Found>,
    suggestion: Option<Found>,
    problems: Vec<Problem>,
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let Findings { report, search, suggestion, problems } = match debug(args, registry) {
        Err(failure) if args.json => {
            return failure
                .print_as_json(json!({"ok": false, "first_divergence": null, "layers": []}));
        }
        found => found?,
    };
    problem::note(&problems);
    if args.json {
        let mut document = json!(report);
        (document["ok"], document["problems"]) = (json!(report.is_clear()), json!(problems));
        (document["search"], document["suggestion"]) = (json!(search), json!(suggestion));
        console::print_json(&document)?;
    } else {
        let search = String::from_iter(search.iter().map(|it| it.summary() + "\n\n"));
        console::print(search + &summary(&report, suggestion.as_ref(), args.output.as_deref()))?;
    }
    Ok(Status::answer(report.is_clear()))
}

fn debug(args: &Args, registry: &Registry) -> Result<Findings> {
    let mut product = args.target.product(registry)?;
    let model = args.shape.read_one(&args.model)?;
    let (inputs, references) = (samples::files(&args.input)?, samples::files(&args.reference)?);
    if !references.is_empty() && references.len() != inputs.len() {
        let (given, wanted) = (count(references.len(), "file"), count(inputs.len(), "sample"));
        return Err(Failure::bad_input(format!("--reference has {given}, and --input {wanted}")));
    }
    // Calibration can take minutes, so what is quick to refuse is tried first.
    inputs.iter().try_for_each(|input| tensors::read_inputs(input, &model).map(drop))?;
    if let Some(folder) = &args.output {
        destination::create_folder(folder)?;
        Destination::probe(folder.join("report.html"))?;
    }

    let device = args.device.attach(&mut product, registry)?;
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.compiler(&model, product, registry)?.with_progress(&show);
    let beside = args.output.as_ref().map(|folder| folder.join("model"));
    let (compiler, search) =
        args.search.apply(compiler, &model, Some(&args.sdk), beside.as_deref())?;
    let mut quantized = args.sdk.prepare(compiler.clone(), &model, device)?;
    args.quant.save(slice::from_ref(&quantized))?;
    let mut problems = [&Found::warnings(search.as_ref()), quantized.warnings()].concat();
    let (program, soc, worker) = quantized.parts();
    let mut debugger = Debugger::new(program, soc, args.criterion()).keeping_values(args.dump);
    let mut unroller = Unroller::new(program)?;
    for batch in (0..inputs.len()).collect_vec().chunks(debugger.batch_size()) {
        meter.count("debugging", batch[0], inputs.len());
        let read = |&at: &usize| sample(&model, &mut unroller, &inputs[at], references.get(at));
        let samples: Vec<Sample> = batch.iter().map(read).try_collect()?;
        let values = debugger.observe(worker, &samples).map_err(|error| match error {
            Error::Reference { sample, message } => {
                Failure::bad_input(format!("{}: {message}", references[batch[sample]].display()))
            }
            Error::Compiler(error) => error.into(),
            other => Failure::bad_input(other),
        })?;
        for (folder, (&at, values)) in
            args.output.iter().cartesian_product(batch.iter().zip(&values))
        {
            dump(folder, at, values)?;
        }
    }
    let mut found = (debugger.report(), None);
    // A search takes long, and only the files and the JSON hold its result.
    if args.quant.is_calibrated() && (args.output.is_some() || args.json) {
        let search = |overrides, target_db| {
            let found =
                args.sdk.search(&compiler.clone().with_overrides(overrides), &model, target_db);
            found.map_err(|failure| qnnspec_compiler::Error::Refused(failure.into_problems()))
        };
        match debugger.report_with_search(args.target_db(&found.0), &search) {
            Ok(searched) => found = searched,
            Err(error) => problems.push(Problem::warning(format!(
                "the suggestion is not measured, since the search failed: {error}"
            ))),
        }
    }
    let (report, suggestion) = (found.0, found.1.map(|search| Found { search, file: None }));
    problems.extend(Found::warnings(suggestion.as_ref()));
    args.output.iter().try_for_each(|folder| write_files(&report, args, folder))?;
    Ok(Findings { report, search, suggestion, problems })
}

impl Args {
    /// What a suggestion is to reach. Other metrics have no SQNR of their own, and take the default.
    fn target_db(&self, report: &Report) -> f64 {
        let given = self.threshold.filter(|_| matches!(self.metric, Metric::Sqnr));
        let threshold = Criterion::sqnr(given).threshold(report.precision) + SUGGESTION_ROOM_DB;
        self.search.target_db().map_or(threshold, |target_db| target_db.max(threshold))
    }

    fn criterion(&self) -> Criterion {
        let given = || self.threshold.expect("clap demands it for this metric");
        match self.metric {
            Metric::Sqnr => Criterion::sqnr(self.threshold),
            Metric::Cosine => Criterion::cosine(self.threshold),
            Metric::Mse => Criterion::mse(given()),
            Metric::MaxError => Criterion::max_error(given()),
        }
    }
}

fn sample(
    model: &aten::Graph,
    unroller: &mut Unroller<'_>,
    input: &Path,
    reference: Option<&PathBuf>,
) -> Result<Sample> {
    let mut sample = Sample::new(unroller.complete(&tensors::read_inputs(input, model)?)?);
    sample.reference =
        reference.map(|path| tensors::read_named(path, &model.values)).transpose()?;
    Ok(sample)
}

fn dump(folder: &Path, sample: usize, values: &Values) -> Result<()> {
    for (side, tensors) in [("htp", &values.htp), ("cpu", &values.cpu)] {
        let bytes = tensors::to_safetensors(tensors).map_err(Failure::bad_input)?;
        Destination::probe(folder.join(format!("{side}_{sample}.safetensors")))?.write(&bytes)?;
    }
    Ok(())
}

fn write_files(report: &Report, args: &Args, folder: &Path) -> Result<()> {
    let title = args.model.file_name().unwrap_or_default().to_string_lossy();
    let mut files = vec![
        ("layers.csv", report.to_csv()),
        ("graph.svg", report.to_svg()),
        ("report.html", report.to_html(&title)),
    ];
    if report.suggested_overrides.is_empty() {
        remove_stale(&folder.join(SUGGESTION_FILE), args.quant.mixed_precision())?;
    } else {
        files.push((SUGGESTION_FILE, report.to_mixed_precision()));
    }
    files
        .iter()
        .try_for_each(|(name, text)| Destination::probe(folder.join(name))?.write(text.as_bytes()))
}

/// An earlier run's suggestion would pass for this one's. It stays only if this run was `given` it.
fn remove_stale(suggestion: &Path, given: Option<&Path>) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    if given.and_then(real) == real(suggestion) {
        return Ok(());
    }
    match fs::remove_file(suggestion) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Failure::bad_input(format!("cannot remove {}: {cause}", suggestion.display())))
        }
        _ => Ok(()),
    }
}

fn summary(report: &Report, suggestion: Option<&Found>, folder: Option<&Path>) -> String {
    let heading =
        ["worst layers", "op", "local dB", "total dB", "cosine", "cause"].map(str::to_owned);
    let rows = report.worst_layers().take(SHOWN_LAYERS).map(row);
    let outputs = report.outputs.iter().map(|output| match output.mismatches {
        Some(differing) => format!("{}: {} wrong", output.name, count(differing, "element")),
        None => format!("{}: {:.1} dB end to end", output.name, output.sqnr_db),
    });
    let fused = report.layers.iter().filter(|layer| layer.fused).count();
    let mut lines = vec![console::table([heading].into_iter().chain(rows)), String::new()];
    lines.push(format!(
        "{} ({fused} fused away), {}",
        count(report.layers.len(), "layer"),
        count(report.samples, "sample")
    ));
    lines.extend(outputs);
    if let Some(first) = &report.first_divergence {
        lines.push(format!(
            "{ERROR}first divergence:{ERROR:#} `{}` ({}): {}",
            first.node, first.op, first.cause
        ));
        let layer = report.layers.iter().find(|layer| layer.diverged);
        lines
            .extend(layer.and_then(|it| it.source.as_ref()).map(|source| format!("  at {source}")));
        lines.push(format!("  {}\n  help: {}", first.explanation, first.advice));
    } else if report.is_clear() {
        lines.push(format!(
            "{HEADING}clear:{HEADING:#} no layer diverges ({} {})",
            report.metric, report.threshold
        ));
    }
    match (folder, report.suggested_overrides.is_empty()) {
        (Some(folder), false) => lines
            .push(format!("  try: --mixed-precision {}", folder.join(SUGGESTION_FILE).display())),
        (None, false) => lines.push("  With -o DIR, a mixed-precision file is written.".to_owned()),
        (_, true) => {}
    }
    lines.extend(suggestion.map(|it| format!("  {}", it.summary().replace('\n', "\n  "))));
    lines.extend(folder.map(|folder| format!("report: {}", folder.join("report.html").display())));
    lines.join("\n")
}

fn row(layer: &Layer) -> [String; 6] {
    let figure = |value: Option<f64>, digits: usize| {
        value.map_or(String::new(), |it| format!("{it:8.digits$}"))
    };
    [
        layer.node.clone(),
        layer.op.clone(),
        figure(layer.local_sqnr_db, 1),
        figure(layer.sqnr_db, 1),
        figure(layer.cosine, 5),
        layer.cause.map_or(String::new(), |cause| cause.to_string()),
    ]
}
