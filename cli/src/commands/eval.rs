use std::path::{Path, PathBuf};
use std::slice;

use itertools::Itertools;
use qnnspec_compiler::tensors::OutputEncoder;
use qnnspec_compiler::{Compared, Error, Evaluation, OnDevice, OutputScore, Problem};
use qnnspec_graph::{Array, Registry, aten};
use serde::Serialize;

use crate::console::{self, Meter, count};
use crate::destination::{self, Destination};
use crate::device::{self, DeviceArgs};
use crate::failure::{Failure, Result, Status};
use crate::models::ShapeArgs;
use crate::quantization::QuantArgs;
use crate::search::{Found, SearchArgs};
use crate::target::TargetArgs;
use crate::tuning::SavedTuningArgs;
use crate::vendor::SdkArgs;
use crate::{problem, samples};

#[derive(clap::Args)]
pub struct Args {
    /// A file from torch.export.save
    #[arg(value_name = "MODEL.pt2")]
    model: PathBuf,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Test samples: tensor files, or folders of them
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    input: Vec<PathBuf>,
    /// Where to run them [default: cpu, or htp with --device]
    #[arg(long)]
    backend: Option<Backend>,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    sdk: SdkArgs,
    #[command(flatten)]
    device: DeviceArgs,
    /// A folder for each sample's outputs: f32_0.safetensors, actual_0.safetensors, …
    #[arg(long, value_name = "DIR")]
    save_outputs: Option<PathBuf>,
    /// The format of those files
    #[arg(long, value_name = "FORMAT", default_value = "safetensors", requires = "save_outputs")]
    #[arg(value_parser = ["safetensors", "npz"])]
    save_as: String,
    /// On the HTP, do not compare the first sample's result with the simulation
    #[arg(long)]
    no_verify: bool,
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
    tuning: SavedTuningArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Backend {
    /// The simulation, which rounds as the HTP does and needs no SDK
    Cpu,
    /// The vendor's emulator, or a device
    Htp,
}

/// It has the same keys whether or not the model could be scored.
#[derive(Default, Serialize)]
struct Document {
    ok: bool,
    samples: usize,
    outputs: Vec<OutputScore>,
    size_bytes: Option<u64>,
    cycles: Option<u64>,
    estimated_on: Option<String>,
    device: Option<OnDevice>,
    search: Option<Found>,
    problems: Vec<Problem>,
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let (mut found, search) = match evaluate(args, registry) {
        Err(failure) if args.json => return failure.print_as_json(Document::default()),
        found => found?,
    };
    found.warnings.splice(..0, Found::warnings(search.as_ref()));
    problem::note(&found.warnings);
    if args.json {
        let (cycles, estimated_on) = found.estimate.map(|it| (it.cycles, it.soc)).unzip();
        console::print_json(&Document {
            ok: true,
            samples: found.samples,
            outputs: found.outputs,
            size_bytes: found.size_bytes,
            cycles,
            estimated_on,
            device: found.on_device,
            search,
            problems: found.warnings,
        })?;
    } else {
        let search = String::from_iter(search.iter().map(|it| it.summary() + "\n\n"));
        console::print(search + &summary(&found, args))?;
    }
    Ok(Status::Done)
}

impl Args {
    fn backend(&self) -> Backend {
        self.backend.unwrap_or(if self.device.is_given() { Backend::Htp } else { Backend::Cpu })
    }
}

fn evaluate(args: &Args, registry: &Registry) -> Result<(Evaluation, Option<Found>)> {
    if args.backend() == Backend::Cpu && args.device.is_given() {
        return Err(Failure::bad_input("--device is for --backend htp"));
    }
    let mut product = args.target.product(registry)?;
    let (model, samples) = (args.shape.read_one(&args.model)?, samples::of(&args.input)?);
    // Calibration can take minutes, so what is quick to refuse is tried first.
    samples.iter().try_for_each(|sample| sample.load(&model).map(drop))?;
    args.tuning.check(slice::from_ref(&model))?;
    let folder = args.save_outputs.as_deref();
    let saver = folder.map(|it| Saver::new(it, &args.save_as, &model)).transpose()?;
    let observe = &mut |it: Compared<'_>| saver.iter().try_for_each(|saver| saver.save(it));

    let device = args.device.attach(&mut product, registry)?;
    if args.backend() == Backend::Htp {
        product.soc = product.soc.or_else(|| device::default_soc(registry));
    }
    let compiles = args.backend() == Backend::Htp
        || (product.soc.is_some() && args.sdk.is_at_hand(product.sdk));
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.compiler(&model, product, registry)?.with_progress(&show);
    let (compiler, search) =
        args.search.apply(compiler, &model, compiles.then_some(&args.sdk), None)?;
    if !compiles {
        let mut quantized = compiler.lower_for_cpu(&model)?.quantize()?;
        args.quant.save(slice::from_ref(&quantized))?;
        args.tuning.apply(&mut quantized, 1)?;
        return Ok((quantized.evaluate_simulation(&samples, observe)?, search));
    }
    let compiler = compiler.with_borrowed_estimate(!args.no_estimate);
    let mut quantized = args.sdk.prepare(compiler, &model, device)?;
    args.quant.save(slice::from_ref(&quantized))?;
    args.tuning.apply(&mut quantized, 1)?;
    let found = match args.backend() {
        Backend::Cpu => quantized.evaluate_simulation(&samples, observe)?,
        Backend::Htp => quantized.evaluate(&samples, !args.no_verify, observe)?,
    };
    Ok((found, search))
}

/// Writes each sample's outputs, for a metric of the user's own.
struct Saver<'a> {
    folder: &'a Path,
    extension: &'a str,
    encoder: OutputEncoder,
}

impl<'a> Saver<'a> {
    fn new(folder: &'a Path, extension: &'a str, model: &aten::Graph) -> Result<Self> {
        let first = folder.join(format!("f32_0.{extension}"));
        let encoder = OutputEncoder::new(&first, model)?;
        destination::create_folder(folder)?;
        Destination::probe(first)?;
        Ok(Self { folder, extension, encoder })
    }

    fn save(&self, compared: Compared<'_>) -> std::result::Result<(), Error> {
        let write = |(side, outputs): (&str, &[Array])| {
            let name = format!("{side}_{}.{}", compared.index, self.extension);
            Destination::probe(self.folder.join(name))?.write(&self.encoder.encode(outputs)?)
        };
        let sides = [("f32", compared.exact), ("actual", compared.actual)];
        sides.into_iter().try_for_each(write).map_err(|it| Error::Refused(it.into_problems()))
    }
}

fn summary(found: &Evaluation, args: &Args) -> String {
    let heading = ["output", "SQNR dB", "top-1 agreement"].map(str::to_owned);
    let row = |output: &OutputScore| {
        let agreement = output.top1_agreement.map(|share| format!("{:14.1}%", 100.0 * share));
        [output.name.clone(), format!("{:7.1}", output.sqnr_db), agreement.unwrap_or_default()]
    };
    let mut lines =
        vec![console::table([heading].into_iter().chain(found.outputs.iter().map(row)))];
    let worst = found.outputs.iter().min_by(|a, b| a.sqnr_db.total_cmp(&b.sqnr_db));
    if let Some(output) = worst.filter(|_| found.samples > 1) {
        lines.push(format!("\nworst samples of {}", output.name));
        lines.extend(
            output.worst_samples.iter().map(|sample| {
                format!("{:7.1} dB  {}", sample.sqnr_db, sample.file.iter().format(""))
            }),
        );
    }
    let place = match (&found.on_device, args.backend()) {
        (Some(device), _) => format!("on {}", device.address),
        (None, Backend::Htp) => "on the emulator".to_owned(),
        (None, Backend::Cpu) => "in simulation".to_owned(),
    };
    let size = found.size_bytes.map_or_else(
        || "size and cycles need --soc and an SDK that compiles the model".to_owned(),
        console::size,
    );
    let cycles = String::from_iter(found.estimate.iter().map(|it| format!(", {it}")));
    lines.push(format!("\n{} {place}; {size}{cycles}", count(found.samples, "sample")));
    lines.extend(found.on_device.iter().map(device::summary));
    lines.join("\n")
}
