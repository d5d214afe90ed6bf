use std::path::PathBuf;

use qnnspec_compiler::tensors::{self, OutputEncoder};
use qnnspec_compiler::{Problem, Product, Program, pt2};
use qnnspec_graph::{Array, Registry, aten};

use crate::console::{self, Meter};
use crate::destination::Destination;
use crate::failure::{Failure, Result, Status};
use crate::problem;
use crate::quantization::QuantArgs;
use crate::target::TargetArgs;
use crate::vendor::SdkArgs;
use crate::verification::{VerifyArgs, with_reproducer};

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
    /// On the CPU, round as the HTP does: in fp16 too, and not inside the kernels that it fuses
    #[arg(long)]
    simulate: bool,
    #[command(flatten)]
    quant: QuantArgs,
    #[command(flatten)]
    verify: VerifyArgs,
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

    let (outputs, warnings) = match (args.backend, args.target.precision) {
        (Backend::Cpu, None) if !args.quant.is_given() && !args.simulate => {
            let program = qnnspec_compiler::lower(&model, registry, product.target(registry));
            (program.run_cpu(&inputs)?, Vec::new())
        }
        (Backend::Cpu, _) => round(&model, product, &inputs, args, registry)?,
        (Backend::Htp, _) if args.simulate => {
            return Err(Failure::bad_input("--simulate is for --backend cpu"));
        }
        (Backend::Htp, _) => emulate(&model, product, &inputs, args, registry)?,
    };
    problem::note(&warnings);
    destination.write(&encoder.encode(&outputs)?)?;
    Ok(Status::Done)
}

/// Runs the graph that the HTP would get on the CPU.
fn round(
    model: &aten::Graph,
    product: Product,
    inputs: &[Array],
    args: &Args,
    registry: &Registry,
) -> Result<(Vec<Array>, Vec<Problem>)> {
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.compiler(model, product, registry)?.with_progress(&show);
    let quantized = compiler.lower_for_cpu(model)?.quantize()?;
    args.quant.save(quantized.encodings())?;
    let run = if args.simulate { Program::simulate } else { Program::run_legalized };
    Ok((run(quantized.program(), inputs)?, quantized.warnings().to_vec()))
}

fn emulate(
    model: &aten::Graph,
    mut product: Product,
    inputs: &[Array],
    args: &Args,
    registry: &Registry,
) -> Result<(Vec<Array>, Vec<Problem>)> {
    let most_capable =
        registry.socs().iter().max_by_key(|soc| (soc.fp16, soc.htp_arch, soc.vtcm_mb));
    if let (None, Some(soc)) = (&product.soc, most_capable) {
        console::note(format!("note: emulating {}; choose another SoC with --soc", soc.name));
        product.soc = Some(soc.clone());
    }
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let compiler = args.quant.compiler(model, product, registry)?.with_progress(&show);
    let quantized = args.sdk.prepare(compiler, model)?;
    args.quant.save(quantized.encodings())?;
    let run = quantized.run(inputs, !args.verify.no_verify);
    let run = run.map_err(|error| with_reproducer(error, &args.output))?;
    args.verify.save(&run.repairs, &args.output)?;
    Ok((run.outputs, run.warnings))
}
