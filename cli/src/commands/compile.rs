use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Instant;

use itertools::Itertools;
use qnnspec_compiler::{Binary, Bundle, Packing, Problem, Product, Sample, Verify, pt2};
use qnnspec_graph::vocab::PerformanceMode;
use qnnspec_graph::{Registry, aten};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use serde_json::json;

use crate::console::{self, Meter};
use crate::destination::{self, Destination};
use crate::device::DeviceArgs;
use crate::failure::{Failure, Result, Status};
use crate::models::ShapeArgs;
use crate::outcome::Outcome;
use crate::quantization::QuantArgs;
use crate::search::SearchArgs;
use crate::target::{AppArgs, load_products};
use crate::tuning::TuneArgs;
use crate::vendor::SdkArgs;
use crate::verification::{VerifyArgs, with_reproducer};
use crate::{problem, samples};

#[derive(clap::Args)]
#[command(mut_arg("soc", |soc| soc.required_unless_present_any(["products", "device"])))]
#[command(mut_arg("device", |device| device.conflicts_with("products")))]
pub struct Args {
    /// A file from torch.export.save, which becomes the method `forward`, or the one of that NAME
    #[arg(value_name = "[NAME=]MODEL.pt2", required = true)]
    models: Vec<PathBuf>,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    target: AppArgs,
    /// How the device trades speed for power: burst, sustained_high_performance, high_performance,
    /// balanced, low_balanced, high_power_saver, power_saver, low_power_saver, or default for the
    /// system's choice [default: burst]
    #[arg(long, value_name = "MODE", conflicts_with = "products")]
    performance_mode: Option<PerformanceMode>,
    /// The app gives inputs and outputs in memory that it shares with the HTP
    #[arg(long, conflicts_with = "products")]
    shared_buffers: bool,
    /// Compile for each product of this YAML file, each with its own SDK
    #[arg(long, value_name = "FILE", conflicts_with_all = ["target", "save_encodings", "save_mixed_precision", "save_tuning"])]
    products: Option<PathBuf>,
    /// How many products are compiled at once [default: one for each core]
    #[arg(short, long, value_name = "N", requires = "products")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    sdk: SdkArgs,
    #[command(flatten)]
    device: DeviceArgs,
    /// An ExecuTorch program, OUT.pte, or a bare context binary, OUT.bin; with --products, a folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// For a SoC with no estimate of cycles, do not borrow another's
    #[arg(long)]
    no_estimate: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    quant: QuantArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    tune: TuneArgs,
    #[command(flatten)]
    verify: VerifyArgs,
    /// Samples to verify on: tensor files, or folders of them [default: a calibration sample, or a
    /// seeded one]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    input: Vec<PathBuf>,
    /// The most that the emulator may do to verify, in billions of multiply-adds
    #[arg(long, value_name = "N", default_value_t = Verify::default().budget)]
    verify_budget: u64,
    #[command(flatten)]
    methods: MethodArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Methods")]
struct MethodArgs {
    /// Give each method its own copy of the weights, so that the file also runs on x86-64
    #[arg(long)]
    no_share_weights: bool,
    /// Keep a method that is too large for a device's limits in one context
    #[arg(long)]
    no_split: bool,
    /// Add a method that returns these integers, as ExecuTorch's runners ask for
    #[arg(long, value_name = "NAME=N,…", value_parser = constant)]
    constant: Vec<(String, Vec<i64>)>,
    /// Fit the weights in this model, which has them too and takes more data at once, and is not compiled
    #[arg(long, value_name = "MODEL.pt2", requires = "calibration")]
    fit_on: Option<PathBuf>,
}

fn constant(text: &str) -> std::result::Result<(String, Vec<i64>), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, numbers)| {
        Some((
            name.to_owned(),
            numbers.split(',').map(|it| it.trim().parse().ok()).collect::<Option<_>>()?,
        ))
    });
    parsed.ok_or("it is not NAME=N, or NAME=N,N")
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let Some(path) = &args.products else {
        let outcome = Outcome::report(None, Vec::new(), compile_one(args, registry), args.json)?;
        if args.json {
            console::print_json(&outcome)?;
        }
        return Ok(problem::status(&outcome.problems));
    };

    let (products, problems) = match compile_each(args, path, registry) {
        Ok(products) => {
            let problems = products.iter().flat_map(|outcome| outcome.problems.clone()).collect();
            (products, problems)
        }
        Err(failure) => {
            console::note(&failure);
            (Vec::new(), failure.into_problems())
        }
    };
    let status = problem::status(&problems);
    if args.json {
        let ok = status == Status::Done;
        console::print_json(&json!({"ok": ok, "products": products, "problems": problems}))?;
    }
    Ok(status)
}

fn compile_one(args: &Args, registry: &Registry) -> Result<Outcome> {
    let started = Instant::now();
    let mut product = args.target.product(registry)?;
    product.performance_mode = args.performance_mode.unwrap_or_default();
    product.shared_buffers = args.shared_buffers;
    if (args.performance_mode.is_some() || args.shared_buffers)
        && let Format::ContextBinary = Format::of(&args.output)?
    {
        return Err(Failure::with_fix(
            "a .bin has no place for --performance-mode or --shared-buffers",
            Some("write a .pte, or set them in the app that loads the .bin".to_owned()),
        ));
    }
    compile(&args.shape.read_methods(&args.models)?, product, &args.output, started, args, registry)
}

/// Fails only for what concerns all products.
fn compile_each(args: &Args, path: &Path, registry: &Registry) -> Result<Vec<Outcome>> {
    let products = load_products(path, registry)?;
    let models = args.shape.read_methods(&args.models)?;
    destination::create_folder(&args.output)?;
    let build = |(product, warnings): (Product, Vec<Problem>)| {
        let name = product.name.clone().unwrap_or_default();
        let output = args.output.join(format!("{name}.pte"));
        (name, warnings, compile(&models, product, &output, Instant::now(), args, registry))
    };
    let threads = args.jobs.map_or(0, NonZero::get);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(Failure::bad_input)?;
    let built: Vec<_> =
        pool.install(|| products.into_par_iter().with_max_len(1).map(build).collect());
    built
        .into_iter()
        .map(|(name, warnings, outcome)| Outcome::report(Some(name), warnings, outcome, args.json))
        .collect()
}

fn compile(
    models: &[aten::Graph],
    mut product: Product,
    output: &Path,
    started: Instant,
    args: &Args,
    registry: &Registry,
) -> Result<Outcome> {
    let (format, destination) = (Format::of(output)?, Destination::probe(output)?);
    let packing = args.methods.packing(&format, models)?;
    // Calibration can take minutes, so what is quick to refuse is tried first.
    let verifications = verifications(models, args)?;
    args.tune.check(models)?;
    let stand_in = args.methods.fit_on.as_deref().map(pt2::read).transpose()?;
    let stand_in = stand_in.map(|it| aten::Graph { name: Some("--fit-on".to_owned()), ..it });
    let all = models.iter().chain(&stand_in).collect_vec();
    let mut methods =
        all.iter().map(|&it| it.clone()).zip(args.quant.ranges(&all, models.len())?).collect_vec();
    let stand_in = methods.split_off(models.len()).pop();

    let device = args.device.attach(&mut product, registry)?;
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.without_ranges(models, product, registry)?.with_progress(&show);
    let (compiler, search) = match (&methods[..], &stand_in) {
        ([(model, ranges)], None) => args.search.apply(
            compiler.with_ranges(ranges.clone()),
            model,
            Some(&args.sdk),
            Some(output),
        )?,
        ([_], Some(_)) if args.search.target_db().is_some() => {
            let fix = "search without --fit-on, and give its result to --mixed-precision";
            return Err(Failure::with_fix(
                "--target-db cannot go with --fit-on",
                Some(fix.to_owned()),
            ));
        }
        _ if args.search.target_db().is_some() => {
            let fix = "search on the largest alone, and give its result to --mixed-precision";
            return Err(Failure::with_fix("--target-db takes one model", Some(fix.to_owned())));
        }
        _ => (compiler, None),
    };
    let compiler = compiler
        .with_borrowed_estimate(!args.no_estimate)
        .with_splitting(!packing.is_bare && !args.methods.no_split);
    let mut quantized = args.sdk.prepare_methods(&compiler, &methods, stand_in.as_ref(), device)?;
    args.quant.save(&quantized)?;
    let sdk_root = quantized[0].parts().2.sdk().root().display().to_string();
    let mut methods = quantized.into_iter().zip(verifications).collect_vec();
    let tune = |(own, verify): &mut (_, _)| {
        args.tune.apply(own, verify, models.len(), packing.shares_weights)
    };
    let tuned = methods.iter_mut().map(tune).try_collect()?;
    let bundle = Bundle::compile(methods, &packing);
    let bundle = bundle.map_err(|error| with_reproducer(error, output))?;
    args.verify
        .save(&bundle.methods().iter().flat_map(Binary::repairs).cloned().collect_vec(), output)?;
    let needs = match format {
        Format::Pte => {
            let pte = bundle.pte()?;
            destination.write_with(|file| pte.write_to(file))?;
            bundle.methods()[0].pte_needs()
        }
        Format::ContextBinary => {
            destination.write(bundle.context_binary())?;
            bundle.methods()[0].context_binary_needs()
        }
    };
    let mut outcome = Outcome::of(&bundle, output, needs, started, search, tuned);
    outcome.sdk_root = Some(sdk_root);
    Ok(outcome)
}

fn verifications(models: &[aten::Graph], args: &Args) -> Result<Vec<Verify>> {
    let each = |(model, samples): (_, Vec<Sample>)| {
        samples.iter().try_for_each(|sample| sample.load(model).map(drop))?;
        let mut verify = Verify::default();
        (verify.is_enabled, verify.budget, verify.samples) =
            (!args.verify.no_verify, args.verify_budget, samples);
        Ok(verify)
    };
    models
        .iter()
        .zip(samples::of_each(&args.input, &models.iter().collect_vec())?)
        .map(each)
        .collect()
}

impl MethodArgs {
    fn packing(&self, format: &Format, models: &[aten::Graph]) -> Result<Packing> {
        let constants = self.constant.iter().map(|(name, _)| &name[..]);
        Bundle::check_names(models.iter().map(aten::Graph::method).chain(constants))?;
        let mut packing = Packing::default();
        (packing.shares_weights, packing.is_bare) =
            (!self.no_share_weights, matches!(format, Format::ContextBinary));
        packing.constants.clone_from(&self.constant);
        if packing.is_bare && !self.constant.is_empty() {
            return Err(Failure::bad_input("a .bin has no place for --constant"));
        }
        Ok(packing)
    }
}

enum Format {
    Pte,
    ContextBinary,
}

impl Format {
    fn of(output: &Path) -> Result<Self> {
        match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pte") => Ok(Self::Pte),
            Some("bin") => Ok(Self::ContextBinary),
            _ => Err(Failure::bad_input(format!(
                "{}: the output must end in .pte or .bin",
                output.display()
            ))),
        }
    }
}
