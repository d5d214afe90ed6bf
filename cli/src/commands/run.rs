use std::path::PathBuf;

use qnnspec_compiler::tensors::{self, OutputEncoder};
use qnnspec_compiler::{Product, pt2};
use qnnspec_graph::{Array, Registry, aten};

use crate::console;
use crate::destination::Destination;
use crate::failure::{Result, Status};
use crate::problem;
use crate::quantization::QuantArgs;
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

    /// A .safetensors or .npz file keyed by the model's input names, or a .npy for a single input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// A .safetensors, .npz or .npy file for output_0, output_1, …
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    quant: QuantArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Backend {
    /// The reference kernels, in f32, rounding to the encodings of a quantized precision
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

    let outputs = match (args.backend, args.target.precision) {
        (Backend::Cpu, None) if !args.quant.is_given() => {
            qnnspec_compiler::lower(&model, registry, product.target(registry)).run_cpu(&inputs)?
        }
        (Backend::Cpu, _) => {
            let (program, warnings) =
                session::lower_to_run(&model, &product, &args.quant, registry)?;
            problem::note(&warnings);
            args.quant.apply(program)?.run_legalized(&inputs)?
        }
        (Backend::Htp, _) => emulate(&model, product, &inputs, args, registry)?,
    };
    destination.write(&encoder.encode(&outputs)?)?;
    Ok(Status::Done)
}

fn emulate(
    model: &aten::Graph,
    mut product: Product,
    inputs: &[Array],
    args: &Args,
    registry: &Registry,
) -> Result<Vec<Array>> {
    let most_capable =
        registry.socs().iter().max_by_key(|soc| (soc.fp16, soc.htp_arch, soc.vtcm_mb));
    if let (None, Some(soc)) = (&product.soc, most_capable) {
        console::note(format!("note: emulating {}; choose another SoC with --soc", soc.name));
        product.soc = Some(soc.clone());
    }
    let Session { program, soc, mut worker, warnings } =
        Session::start(model, product, &args.sdk, &args.quant, registry)?;
    problem::note(&warnings);
    Ok(program.run_htp(&mut worker, &soc, inputs)?)
}
