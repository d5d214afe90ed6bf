//! Why a layer diverges. Each suspected cause is simulated alone, to see how much harm it does.

use std::fmt::{self, Display};

use itertools::Itertools;
use qnnspec_compiler::Problem;
use qnnspec_compiler::inspect::{self, Errors, FP16_MAX, Sums, clamped, real_range};
use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::{Array, Result, Tensor};
use serde::Serialize;

use crate::layers::{Layer, Layers};
use crate::names::{self, Number};
use crate::trial::{Host, Trial};

const REPAIR: &str = "`compile` tries to repair it, if it is given this input. Or give the node \
                      another precision, or try another SDK.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A value is beyond 65504.
    Fp16Overflow,
    /// fp16 has too few digits: values cancel, underflow, or lie at a tie.
    Fp16Rounding,
    /// Values lie outside the calibrated range.
    Clipping,
    /// An encoding's step is too large for the values that matter.
    CoarseStep,
    /// The emulator gives another result than the simulation of the same op.
    HtpMismatch,
    /// The lowering gives another result than PyTorch, even in f32.
    WrongSpec,
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fp16Overflow => "fp16 overflow",
            Self::Fp16Rounding => "fp16 rounding",
            Self::Clipping => "clipping",
            Self::CoarseStep => "coarse step",
            Self::HtpMismatch => "HTP mismatch",
            Self::WrongSpec => "wrong spec",
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Diagnosis {
    pub cause: Cause,
    pub explanation: String,
    pub advice: String,
    /// The value whose range a coarse encoding was stretched to hold.
    pub forced_by: Option<String>,
    /// The step at fault is that of a weight, and not of an activation.
    pub is_in_weights: bool,
}

impl Diagnosis {
    fn new(cause: Cause, explanation: String, advice: &str) -> Self {
        Self {
            cause,
            explanation,
            advice: advice.to_owned(),
            forced_by: None,
            is_in_weights: false,
        }
    }

    pub fn seen_at_the_outputs(mut self) -> Self {
        self.explanation += " The layer's own error is within the threshold, but from here on the \
                             outputs diverge even if all later layers run in f32.";
        self
    }
}

pub(crate) fn wrong_spec(layers: &Layers<'_>, layer: &Layer<'_>, error: Sums) -> Diagnosis {
    let (model, registry) = (layers.program.model(), inspect::registry(layers.program));
    let ops = std::iter::once(layer.id).chain(layers.origins(layer)).map(|id| &model[id].op);
    let specs = ops.filter_map(|op| Some(registry.op(op)?.0.spec)).unique().join(" or ");
    let gap = match error.mismatches {
        Some(count) => format!("{count} of its elements differ"),
        None => format!("it has {:.1} dB", error.sqnr_db()),
    };
    Diagnosis::new(
        Cause::WrongSpec,
        format!("Even in f32, and on PyTorch's own inputs, the layer is not PyTorch's: {gap}."),
        &format!(
            "Add this call to the cases of {specs}, and mend the rule with `cargo xtask try`."
        ),
    )
}

/// `problems` are those of the nodes that verification blames.
pub(crate) fn located(problems: &[Problem]) -> Diagnosis {
    let others = problems[1..].iter().filter_map(|it| it.node.as_ref()).map(|it| format!("`{it}`"));
    let others =
        others.reduce(|a, b| format!("{a}, {b}")).map(|it| format!(" Together with {it}, and"));
    let (start, message) = (others.unwrap_or("Lowered".to_owned()), &problems[0].message);
    Diagnosis::new(Cause::HtpMismatch, format!("{} {message}.", start.trim_start()), REPAIR)
}

pub(crate) fn only_in_the_whole_graph() -> Diagnosis {
    Diagnosis::new(
        Cause::HtpMismatch,
        "The outputs are right while the layers are exposed and diverge when they are not, so the \
         fault lies in how the vendor library fuses layers up to this one."
            .to_owned(),
        REPAIR,
    )
}

/// Whether a result is beyond fp16. The emulator can hide that, as it holds numbers up to 131008.
pub(crate) fn overflows(trial: &Trial<'_>, layer: &Layer<'_>, exact: &[Array]) -> bool {
    layer.own.iter().zip(exact).any(|(&tensor, array)| excess(trial, tensor, array).is_some())
}

/// `harm` tells how bad it would be if the layer gave these results.
pub(crate) fn diagnose(
    trial: &Trial<'_>,
    layer: &Layer<'_>,
    host: &mut Host<'_>,
    harm: &mut impl FnMut(&mut Host<'_>, &[Array]) -> Result<f64>,
) -> Result<Diagnosis> {
    let graph = trial.layers.program.graph();
    let (mut overflow, mut losses) = (None, Vec::new());
    let exact = trial.replay(layer, &mut host.encoded, |tensor, array| {
        overflow = overflow.or(excess(trial, tensor, array).map(|peak| (tensor, peak)));
        losses.extend(graph[tensor].encoding.as_ref().map(|it| Loss::of(trial, tensor, array, it)));
    })?;
    if let Some((tensor, peak)) = overflow {
        let name = names::of_tensor(trial.layers, tensor);
        return Ok(Diagnosis::new(
            Cause::Fp16Overflow,
            format!("The values of {name} reach {}, and fp16 ends at 65504.", Number(peak)),
            "Scale the values down in the model, or run these nodes quantized to 16 bits.",
        ));
    }

    let simulation = &trial.layers.simulation;
    let round = |tensor, array: &mut Array| *array = simulation.round(tensor, array);
    let rounded = trial.replay(layer, &mut host.encoded, round)?;
    if !is_explained(trial, layer, &rounded, &exact) {
        let ops = layer.steps.iter().map(|&id| graph[id].op.name).unique().join(", ");
        return Ok(Diagnosis::new(
            Cause::HtpMismatch,
            format!(
                "On the same inputs, the HTP is much further off than rounding explains ({ops})."
            ),
            REPAIR,
        ));
    }
    let clipped = trial.replay(layer, &mut host.encoded, |tensor, array| {
        graph[tensor].encoding.iter().for_each(|it| *array = clamped(array, it.limits()));
    })?;
    let floor = harm(host, &exact)?;
    let (simulated, by_clipping) = (harm(host, &rounded)? - floor, harm(host, &clipped)? - floor);
    let worst = |by: fn(&Loss) -> f64| losses.iter().min_by(|a, b| by(a).total_cmp(&by(b)));
    Ok(match (worst(|it| it.clipping_db), worst(|it| it.rounding_db)) {
        (Some(loss), _) if by_clipping > simulated.abs() / 2.0 => loss.as_clipping(trial),
        (_, Some(loss)) => loss.as_coarse_step(trial),
        _ => Diagnosis::new(
            Cause::Fp16Rounding,
            "fp16's three digits are too few here: values cancel, underflow or lie at a tie."
                .into(),
            "Centre or rescale the values in the model, or run the node quantized to 16 bits.",
        ),
    })
}

/// The furthest value of a tensor that the HTP holds in fp16, if fp16 cannot.
fn excess(trial: &Trial<'_>, tensor: Tensor, array: &Array) -> Option<f32> {
    let (graph, target) = (trial.layers.program.graph(), trial.layers.program.target());
    let precision = graph.producer(tensor).map_or(target, |it| it.origin.target(target)).precision;
    let [min, max] = real_range(array);
    let peak = if -min > max { min } else { max };
    let is_fp16 = graph[tensor].encoding.is_none() && !precision.is_quantized();
    (is_fp16 && peak.abs() > FP16_MAX).then_some(peak)
}

/// Whether rounding explains the emulator's results of a layer, as verification judges that.
fn is_explained(trial: &Trial<'_>, layer: &Layer<'_>, rounded: &[Array], exact: &[Array]) -> bool {
    let graph = trial.layers.program.graph();
    let mut operands = layer.steps.iter().flat_map(|&id| graph[id].operands());
    let reads_floats = operands.any(|operand| graph[operand].ty.dtype.is_float());
    let [emulated, simulated] =
        [&trial.on_htp(layer), rounded].map(|it| trial.pairs(layer, it, exact));
    itertools::izip!(&layer.own, emulated, simulated).all(|(&tensor, emulated, simulated)| {
        let step = graph[tensor].encoding.as_ref().map_or(0.0, Encoding::step);
        let errors = Errors { emulated: emulated.sums(), simulated: simulated.sums(), step };
        errors.are_explained_locally(reads_floats)
    })
}

/// What its encoding does to one tensor of a layer.
struct Loss<'g> {
    tensor: Tensor,
    encoding: &'g Encoding,
    range: [f32; 2],
    /// The median magnitude of the values that are not zero.
    typical: f32,
    clipping_db: f64,
    /// The typical value over the step, which outliers do not flatter.
    rounding_db: f64,
}

impl<'g> Loss<'g> {
    fn of(trial: &Trial<'_>, tensor: Tensor, array: &Array, encoding: &'g Encoding) -> Self {
        let pair = trial.pair(
            names::source(trial.layers, tensor),
            &clamped(array, encoding.limits()),
            array,
        );
        let ends = |[min, max]: [f32; 2], &it: &f32| [min.min(it), max.max(it)];
        let mut sizes =
            pair.expected.iter().map(|it| it.abs()).filter(|&it| it > 0.0).collect_vec();
        let middle = sizes.len() / 2;
        let typical = match sizes.len() {
            0 => f32::INFINITY,
            _ => *sizes.select_nth_unstable_by(middle, f32::total_cmp).1,
        };
        let step = encoding.scales.iter().sum::<f32>() / encoding.scales.len() as f32;
        Self {
            tensor,
            encoding,
            range: pair.expected.iter().fold([0.0; 2], ends),
            typical,
            clipping_db: pair.sums().sqnr_db(),
            rounding_db: inspect::decibels(f64::from(typical).powi(2), f64::from(step).powi(2)),
        }
    }

    fn as_clipping(&self, trial: &Trial<'_>) -> Diagnosis {
        let name = names::of_tensor(trial.layers, self.tensor);
        let ([min, max], [low, high]) =
            (self.range.map(Number), self.encoding.limits().map(Number));
        Diagnosis::new(
            Cause::Clipping,
            format!(
                "The values of {name} run from {min} to {max}, outside the calibrated range of {low} to {high}."
            ),
            "Calibrate on data like this sample. If you did, try `--range-method minmax`.",
        )
    }

    fn as_coarse_step(&self, trial: &Trial<'_>) -> Diagnosis {
        let (name, bits) = (names::of_tensor(trial.layers, self.tensor), self.encoding.bits);
        let (step, typical) = (Number(self.encoding.step()), Number(self.typical));
        let mut explanation = format!(
            "With {bits} bits, {name} has a step of {step}, and its typical value is {typical}."
        );
        let [low, high] = self.encoding.limits();
        let is_in_weights =
            trial.layers.program.graph()[self.tensor].is_constant && self.encoding.is_signed;
        let setter = names::range_setter(trial, self.tensor).filter(|_| !is_in_weights);
        let (reason, advice) = match setter {
            Some(other) => (
                format!(
                    "It shares its range with {}, which forces it",
                    names::of_tensor(trial.layers, other)
                ),
                "Give the node more bits, or scale the two to a like size in the model.",
            ),
            None if !is_in_weights && self.range[1] - self.range[0] < (high - low) / 4.0 => (
                "Calibration saw far larger values than this sample's, which set its range"
                    .to_owned(),
                "Remove outliers from the calibration data, or try `--range-method percentile`.",
            ),
            None => ("Its own largest values set its range".to_owned(), "Give the node more bits."),
        };
        explanation += &format!(" {reason} to {} … {}.", Number(low), Number(high));
        let forced_by = names::of_value(trial.layers, setter.unwrap_or(self.tensor));
        Diagnosis {
            forced_by,
            is_in_weights,
            ..Diagnosis::new(Cause::CoarseStep, explanation, advice)
        }
    }
}
