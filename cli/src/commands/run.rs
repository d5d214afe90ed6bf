use std::path::{Path, PathBuf};
use std::slice;

use itertools::Itertools;
use qnnspec_compiler::artifact::{Artifact, Callable};
use qnnspec_compiler::tensors::{self, OutputEncoder};
use qnnspec_compiler::{Calls, Compiler, Error, OnDevice, Problem, Product, Program, Verified};
use qnnspec_graph::{Array, Registry, aten};

use crate::console::{self, Meter};
use crate::destination::Destination;
use crate::device::{self, DeviceArgs};
use crate::failure::{Failure, Result, Status};
use crate::models::ShapeArgs;
use crate::quantization::QuantArgs;
use crate::search::{Found, SearchArgs};
use crate::target::TargetArgs;
use crate::vendor::SdkArgs;
use crate::verification::{VerifyArgs, with_reproducer};
use crate::{problem, samples};

#[derive(clap::Args)]
pub struct Args {
    /// A file from torch.export.save, or a .pte or .bin from `compile`
    #[arg(value_name = "MODEL.pt2")]
    model: Option<PathBuf>,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Where to run it [default with --device or a compiled file: htp]
    #[arg(long)]
    backend: Option<Backend>,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    sdk: SdkArgs,
    #[command(flatten)]
    device: DeviceArgs,

    /// A .safetensors or .npz file keyed by the model's input names, or a .npy for a single input.
    /// Several, or a folder of them, are successive calls
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    input: Vec<PathBuf>,
    /// In a compiled file, the method to call [default: forward]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// A .safetensors, .npz or .npy file for output_0, output_1, … of the last call. With {} in its
    /// name, a file for each call, counted from 0
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// On the CPU, round as the HTP does: in fp16 too, and not inside the kernels that it fuses
    #[arg(long)]
    simulate: bool,
    #[command(flatten)]
    quant: QuantArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    verify: VerifyArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// The reference kernels, in f32, rounding to the encodings of a quantized precision
    Cpu,
    /// The vendor's emulator, or a device
    Htp,
}

impl Args {
    /// The model, and the samples. `--input` takes all that follows it, which may end in the model.
    fn files(&self) -> Result<(&Path, Vec<PathBuf>)> {
        match (&self.model, &self.input[..]) {
            (Some(model), inputs) | (None, [inputs @ .., model]) if !inputs.is_empty() => {
                Ok((model, samples::files(inputs)?))
            }
            _ => Err(Failure::bad_input("give the MODEL.pt2 to run")),
        }
    }
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let (path, samples) = args.files()?;
    let product = args.target.product(registry)?;
    let is_compiled = Artifact::is_at(path);
    let backend = match (args.backend, is_compiled || args.device.is_given()) {
        (Some(Backend::Cpu), true) => {
            return Err(Failure::bad_input("--device and compiled files are for --backend htp"));
        }
        (None, false) => return Err(Failure::bad_input("give --backend cpu or --backend htp")),
        (Some(Backend::Htp) | None, _) if args.simulate => {
            return Err(Failure::bad_input("--simulate is for --backend cpu"));
        }
        (backend, _) => backend.unwrap_or(Backend::Htp),
    };
    if is_compiled {
        return run_compiled(&product, args, registry);
    }
    if args.method.is_some() {
        return Err(Failure::bad_input("--method is for a compiled file"));
    }
    let model = args.shape.read_one(path)?;
    let inputs: Vec<_> = samples.iter().map(|it| tensors::read_inputs(it, &model)).try_collect()?;
    let files = OutputFiles::new(&args.output, &model, inputs.len())?;

    let (outputs, warnings) = match (backend, args.target.precision) {
        (Backend::Cpu, None) if !args.quant.is_given() && !args.simulate => {
            let program = qnnspec_compiler::lower(&model, registry, product.target(registry));
            (call_each(&program, Program::run_cpu, &inputs)?, Vec::new())
        }
        (Backend::Cpu, _) => round(&model, product, &inputs, args, registry)?,
        (Backend::Htp, _) => emulate(&model, product, &inputs, args, registry)?,
    };
    problem::note(&warnings);
    files.write(&outputs)
}

/// The tensors of each call.
type Sequence = Vec<Vec<Array>>;

fn call_each(
    program: &Program,
    run: fn(&Program, &[Array]) -> std::result::Result<Vec<Array>, Error>,
    inputs: &Sequence,
) -> Result<Sequence> {
    let mut calls = Calls::new(program)?;
    inputs.iter().map(|own| Ok(calls.call(own, |all| run(program, all))?)).collect()
}

/// For the last calls, or for all.
struct OutputFiles {
    encoder: OutputEncoder,
    destinations: Vec<Destination>,
}

impl OutputFiles {
    fn new(path: &Path, model: &aten::Graph, calls: usize) -> Result<Self> {
        let paths = match path.to_str().and_then(|it| it.rsplit_once("{}")) {
            Some((before, after)) => {
                (0..calls).map(|at| format!("{before}{at}{after}").into()).collect()
            }
            None => vec![path.to_owned()],
        };
        let encoder = OutputEncoder::new(path, model)?;
        Ok(Self { encoder, destinations: paths.into_iter().map(Destination::probe).try_collect()? })
    }

    fn write(&self, outputs: &Sequence) -> Result<Status> {
        for (destination, own) in self.destinations.iter().rev().zip(outputs.iter().rev()) {
            destination.write(&self.encoder.encode(own)?)?;
        }
        Ok(Status::Done)
    }
}

/// Runs the graph that the HTP would get on the CPU.
fn round(
    model: &aten::Graph,
    product: Product,
    inputs: &Sequence,
    args: &Args,
    registry: &Registry,
) -> Result<(Sequence, Vec<Problem>)> {
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let is_searched = args.search.target_db().is_some();
    let can_compile = is_searched && product.soc.is_some() && args.sdk.is_at_hand(product.sdk);
    let compiler = args.quant.compiler(model, product, registry)?.with_progress(&show);
    let compiler = searched(compiler, model, can_compile, args)?;
    let quantized = compiler.lower_for_cpu(model)?.quantize()?;
    args.quant.save(slice::from_ref(&quantized))?;
    let run = if args.simulate { Program::simulate } else { Program::run_legalized };
    Ok((call_each(quantized.program(), run, inputs)?, quantized.warnings().to_vec()))
}

fn emulate(
    model: &aten::Graph,
    mut product: Product,
    inputs: &Sequence,
    args: &Args,
    registry: &Registry,
) -> Result<(Sequence, Vec<Problem>)> {
    let device = args.device.attach(&mut product, registry)?;
    product.soc = product.soc.or_else(|| device::default_soc(registry));
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.compiler(model, product, registry)?.with_progress(&show);
    let quantized = args.sdk.prepare(searched(compiler, model, true, args)?, model, device)?;
    args.quant.save(slice::from_ref(&quantized))?;
    let run = quantized.run_calls(&inputs[0], &inputs[1..], !args.verify.no_verify);
    let run = run.map_err(|error| with_reproducer(error, &args.output))?;
    args.verify.save(&run.repairs, &args.output)?;
    if let Some(on_device) = &run.on_device {
        console::print(device::summary(on_device))?;
    }
    if let (Some(_), Some(Verified { sqnr_db, simulated_sqnr_db, .. })) =
        (&run.on_device, &run.verified)
    {
        console::print(format!(
            "{sqnr_db:.1} dB against f32; the simulation has {simulated_sqnr_db:.1}"
        ))?;
    }
    Ok(([run.earlier, vec![run.outputs]].concat(), run.warnings))
}

/// The compiler with the precisions that `--target-db` finds, which are shown.
fn searched<'a>(
    compiler: Compiler<'a>,
    model: &aten::Graph,
    can_compile: bool,
    args: &Args,
) -> Result<Compiler<'a>> {
    let sdk = can_compile.then_some(&args.sdk);
    let (compiler, found) = args.search.apply(compiler, model, sdk, Some(&args.output))?;
    problem::note(&Found::warnings(found.as_ref()));
    found.iter().try_for_each(|found| console::print(found.summary()))?;
    Ok(compiler)
}

fn run_compiled(product: &Product, args: &Args, registry: &Registry) -> Result<Status> {
    let (path, samples) = args.files()?;
    if args.target.precision.is_some() || args.quant.is_given() || args.shape.is_given() {
        let file = path.display();
        return Err(Failure::bad_input(format!(
            "{file} is compiled, so its precision is fixed, and so are its shapes"
        )));
    }
    let artifact = Artifact::read(path)?;
    let mut emulator = args.sdk.start_worker(product.sdk, None)?;
    let description = artifact.describe(&mut emulator)?;
    let (built_for, callable) =
        (description.built_for, artifact.callable(&description, args.method.as_deref())?);
    let misfits = product.soc.iter().flat_map(|soc| built_for.on_soc(soc, registry));
    let misfits = misfits.chain(built_for.on_sdk(emulator.version())).collect();
    let misfits = problem::in_file(misfits, path);
    if misfits.iter().any(Problem::is_error) {
        return Err(Failure::Problems(misfits));
    }
    problem::note(&misfits);
    let inputs: Sequence = samples.iter().map(|it| callable.read_inputs(it)).try_collect()?;
    let files = OutputFiles::new(&args.output, &callable.signature, inputs.len())?;

    let outputs = match args.device.connect()? {
        None => callable.run(&mut emulator, &inputs)?,
        Some(device) => {
            let attached = device::attach(device.clone(), &built_for, registry)?;
            let mut remote = args.sdk.start_worker(product.sdk, Some(attached))?;
            let outputs = callable.run(&mut remote, &inputs)?;
            let latency = callable.time(&mut remote, &inputs[0])?;
            console::print(device::summary(&OnDevice::new(&device, latency)))?;
            if !args.verify.no_verify {
                let db = Callable::sqnr_db(
                    &outputs.concat(),
                    &callable.run(&mut emulator, &inputs)?.concat(),
                );
                console::print(format!("{db:.1} dB against the emulator"))?;
            }
            outputs
        }
    };
    files.write(&outputs)
}
