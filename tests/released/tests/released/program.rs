//! A program that uses what rustdoc showed of the release. It may never be edited to make it build.

use std::error::Error;

use qnnspec_codegen::{Product as Entry, load_overrides, load_products, load_soc};
use qnnspec_compiler::tensors::{self, OutputEncoder};
use qnnspec_compiler::{
    Calibrator, Encodings, Problem, Product, Program, Pte, RangeMethod, Severity, TargetProblem,
    check_target, lower, lower_mixed, pt2, verify_soc,
};
use qnnspec_debugger::{Criterion, Debugger, Metric, Report, Sample};
use qnnspec_graph::vocab::{Precision, SdkVersion, Soc, Target};
use qnnspec_graph::{Array, ErrorKind, Registry};
use qnnspec_htp::{Compiled, Worker, WorkerCommand, sdk};

use crate::stored;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn quantized(registry: &Registry, soc: &Soc, sdk: SdkVersion) -> Outcome<(Program, Vec<Array>)> {
    let model = pt2::read(&stored("models/decoder/model.pt2"))?;
    let inputs = tensors::read_inputs(&stored("models/decoder/input.safetensors"), &model)?;
    let overrides = load_overrides(&stored("mixed-precision.yaml"))?;
    let overrides = Vec::from_iter(overrides.into_iter().map(|(own, _place)| own));
    let target = Target::new(soc.htp_arch, sdk, Precision::W8A8);
    let program = lower_mixed(&model, registry, target, &overrides);
    assert!(program.problems().is_empty() && program.needs_encodings());
    assert!(!program.has_own_encodings() && program.own_encodings().is_err());

    let mut calibrator = Calibrator::new(&program)?;
    calibrator.observe(&inputs)?;
    let saved = calibrator.encodings(RangeMethod::MinMax)?.to_json();
    Ok((program.quantize(&Encodings::from_json(&saved)?)?, inputs))
}

#[test]
fn it_checks_and_runs_a_model_with_no_sdk() -> Outcome {
    let registry = qnnspec::registry();
    let Entry { name, soc, sdk, precision, hexagon_sdk, .. } =
        load_products(&stored("products.yaml"))?.remove(0);
    let mut product = Product::new(registry.soc(&soc).cloned(), sdk, precision);
    product.hexagon_sdk = hexagon_sdk;
    assert!(name == "glasses" && check_target(&product, &registry).is_empty());
    product.precision = Precision::Fp16;
    let TargetProblem { severity, message, fix, .. } = check_target(&product, &registry).remove(0);
    assert!(matches!(severity, Severity::Error) && message.contains("fp16") && !fix.is_empty());

    let model = pt2::read(&stored("models/decoder/model.pt2"))?;
    let refused = lower(&model, &Registry::default(), product.target(&registry));
    let Problem { kind, node, op, spec, rule, .. } = &refused.problems()[0];
    assert_eq!((*kind, *spec, *rule), (ErrorKind::Unsupported, None, None));
    assert!(node.is_some() && op.is_some());

    let chip = load_soc(&stored("private/socs/sm8850.yaml"), registry.archs())?;
    let (program, inputs) = quantized(&registry, &chip, sdk::newest_known())?;
    let (exact, rounded) = (program.run_cpu(&inputs)?, program.run_legalized(&inputs)?);
    assert!(exact != rounded && exact[0].shape() == rounded[0].shape());
    assert!(program.listing().to_string().contains("Quantize"));
    assert!(!OutputEncoder::new("y.npz".as_ref(), program.model())?.encode(&exact)?.is_empty());
    assert_eq!(qnnspec::Chipset::SM8750.soc().soc_model, 69);
    Ok(())
}

struct LargestError;

impl Metric for LargestError {
    fn name(&self) -> &str {
        "largest"
    }

    fn score(&self, actual: &[f32], expected: &[f32]) -> f64 {
        actual.iter().zip(expected).map(|(a, b)| f64::from(a - b).abs()).fold(0.0, f64::max)
    }
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn it_compiles_runs_and_debugs_a_model() -> Outcome {
    let registry = qnnspec::registry();
    let soc = registry.soc("SM8750").ok_or("no such SoC")?;
    let mut worker: Worker = sdk::find(&WorkerCommand::standalone()?, None, None)?;
    assert!(verify_soc(soc, worker.probe_soc(soc.soc_model)?.as_ref()).contradicted.is_empty());

    let (program, inputs) = quantized(&registry, soc, worker.version())?;
    assert_eq!(program.run_htp(&mut worker, soc, &inputs)?[0].shape(), [1, 32, 8]);
    let Compiled { binary, stats, .. } = program.compile(&mut worker, soc)?;
    let mut file = Vec::new();
    Pte::new(&program, soc, &binary)?.write_to(&mut file)?;
    assert!(file.ends_with(&binary) && stats.vendor_seconds > 0.0);

    let mut debugger = Debugger::new(&program, soc, Criterion::new(LargestError, 1.0));
    debugger.observe(&mut worker, &[Sample::new(inputs)])?;
    let report: Report = debugger.report();
    assert!(report.is_clear() && report.to_html("model").contains("largest"));
    Ok(())
}
