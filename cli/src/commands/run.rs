use std::path::PathBuf;

use qnnspec_compiler::tensors::{self, OutputEncoder};
use qnnspec_compiler::{Product, pt2};
use qnnspec_graph::{Array, Registry, aten};

use crate::console;
use crate::destination::Destination;
use crate::failure::{Result, Status};
use crate::problem::{self, Problem};
use crate::session::{self, SdkArgs, Session};
use crate::target::TargetArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A file from torch.export.save
    #[arg(value_name = "MODEL.pt2")]
    model: PathBuf,
    /// Where to run it
    #[arg(long)]
    backend: Backend,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    sdk: SdkArgs,
    /// Sample inputs for a quantized precision
    #[arg(long, value_name = "FILE", num_args = 1..)]
    calibration: Vec<PathBuf>,
    /// A .safetensors or .npz file keyed by the model's input names, or a .npy for a single input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// A .safetensors, .npz or .npy file for output_0, output_1, …
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// The reference kernels, in f32
    Cpu,
    /// The vendor's emulator
    Htp,
}

pub fn run(args: &Args, registry: &Registry) -> Result<Status> {
    let product = args.target.product(registry)?;
    let model = pt2::read(&args.model)?;
    let inputs = tensors::read_inputs(&args.input, &model)?;
    let encoder = OutputEncoder::new(&args.output, &model)?;
    let destination = Destination::probe(&args.output)?;
    if !args.calibration.is_empty() && !product.precision.is_quantized() {
        problem::note(&[Problem::new(Status::Done, "--calibration has no effect in floats")]);
    }

    let outputs = match (args.backend, args.target.precision) {
        (Backend::Cpu, None) => {
            qnnspec_compiler::lower(&model, registry, product.target(registry)).run_cpu(&inputs)?
        }
        (Backend::Cpu, Some(precision)) => {
            let (program, warnings) = session::lower_to_run(&model, &product, registry)?;
            problem::note(&warnings);
            console::note(format!("note: the CPU computes the {precision} graph in f32"));
            program.run_legalized(&inputs)?
        }
        (Backend::Htp, _) => emulate(&model, product, &inputs, &args.sdk, registry)?,
    };
    destination.write(&encoder.encode(&outputs)?)?;
    Ok(Status::Done)
}

fn emulate(
    model: &aten::Graph,
    mut product: Product,
    inputs: &[Array],
    sdk: &SdkArgs,
    registry: &Registry,
) -> Result<Vec<Array>> {
    let most_capable =
        registry.socs().iter().max_by_key(|soc| (soc.fp16, soc.htp_arch, soc.vtcm_mb));
    if let (None, Some(soc)) = (&product.soc, most_capable) {
        console::note(format!("note: emulating {}; choose another SoC with --soc", soc.name));
        product.soc = Some(soc.clone());
    }
    let Session { program, soc, mut worker, warnings } =
        Session::start(model, product, sdk, registry)?;
    problem::note(&warnings);
    Ok(program.run_htp(&mut worker, &soc, inputs)?)
}
