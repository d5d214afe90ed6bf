//! Says why a result that the HTP computes rightly is still far from `f32`.

use std::collections::HashMap;

use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::Graph;
use qnnspec_graph::vocab::Precision;
use qnnspec_graph::{Array, Tensor};

use crate::measure::{Pair, Sums, UNLIMITED};
use crate::quantize::{Extents, real_range};
use crate::simulate::{FP16_MAX, Simulation, clamped};
use crate::{Error, Problem, Program};

const DEBUG: &str = "`qnnspec debug` names the layers";
/// More integers than one in this many differ in a poor result.
const TIES: usize = 100;

/// Whether an output with this error deserves a warning.
pub(crate) fn is_poor(error: &Sums, precision: Precision) -> bool {
    match error.mismatches {
        Some(count) => count * TIES > error.count,
        None => error.sqnr_db() < if precision.is_quantized() { 20.0 } else { 35.0 },
    }
}

/// A warning that output number `at` has `error`, with its likely cause on `sample`.
pub(crate) fn warning(
    program: &Program,
    sample: &[Array],
    at: usize,
    error: &Sums,
) -> Result<Problem, Error> {
    let (cause, fix) = Inquiry::new(program, sample, at)?.cause()?;
    let figure = match error.mismatches {
        Some(count) => format!("{count} of its {} elements differ", error.count),
        None => format!("{:.1} dB", error.sqnr_db()),
    };
    let (precision, name) = (program.target().precision, program.model().output_name(at));
    let message =
        format!("at {precision}, {name} is far from f32 ({figure}), most likely because {cause}");
    Ok(Problem::warning(message).with_fix(format!("{fix}; {DEBUG}")))
}

struct Inquiry<'p> {
    program: &'p Program,
    inputs: HashMap<Tensor, Array>,
    at: usize,
    exact: Array,
    extents: Extents,
    /// The first tensor that fp16 cannot hold, and its furthest value.
    overflow: Option<(Tensor, f32)>,
}

impl<'p> Inquiry<'p> {
    fn new(program: &'p Program, sample: &[Array], at: usize) -> Result<Self, Error> {
        let graph = &program.unquantized().graph;
        let inputs: HashMap<_, _> =
            graph.inputs.iter().copied().zip(program.device_inputs(sample)?).collect();
        let (mut extents, mut overflow) = (Extents::default(), None);
        let simulation = Simulation::new(&program.graph, program.target());
        let observe = |tensor: Tensor, array: &mut Array| {
            extents.add(tensor, array);
            let [min, max] = real_range(array);
            let is_fp16 =
                program.graph[tensor].encoding.is_none() && simulation.step(tensor, 1.0) > 0.0;
            if is_fp16 && max.max(-min) > FP16_MAX {
                overflow = overflow.or(Some((tensor, max.max(-min))));
            }
        };
        let constants = &mut Constants::passing(graph);
        let exact =
            run_part(constants, &graph.outputs[at..=at], |it| inputs.get(&it), observe)?.remove(0);
        Ok(Self { program, inputs, at, exact, extents, overflow })
    }

    /// The cause, and what to try.
    fn cause(&self) -> Result<(String, &'static str), Error> {
        let (graph, precision) = (&self.program.graph, self.program.target().precision);
        if let Some((tensor, peak)) = self.overflow {
            let cause = format!("{} reaches {peak:.3e}, and fp16 ends at 65504", self.name(tensor));
            return Ok((cause, "scale it down in the model, or try --precision w8a16"));
        }
        if self.program.quantized_from.is_none() {
            let cause = "the model magnifies the rounding of fp16, whose numbers have three digits";
            return Ok((cause.to_owned(), "try --precision w16a16"));
        }
        let weights =
            self.noise(graph, |is_constant, own, array| is_constant.then(|| own.round(array)))?;
        let clipping = self.noise(graph, |is_constant, own, array| {
            (!is_constant).then(|| clamped(array, own.limits()))
        })?;
        let steps = self
            .noise(graph, |is_constant, own, array| (!is_constant).then(|| own.round(array)))?
            - clipping;
        let [weight_bits, bits] =
            [precision.weights(), precision.activations()].map(|it| it.quantized_bits());
        Ok(if clipping > weights.max(steps) {
            let place = self.most_clipped().map_or("some value".to_owned(), |it| self.name(it));
            (
                format!("{place} goes beyond the calibrated range"),
                "calibrate on data like this, or try --range-method minmax",
            )
        } else if weights > steps {
            let fix = if weight_bits < Some(8) {
                "try --precision w8a16"
            } else {
                "try --precision w16a16, or fp16"
            };
            ("the weights have too few bits".to_owned(), fix)
        } else {
            let fix = if bits == Some(8) {
                "try --precision w8a16"
            } else {
                "try fp16 for some layers with --mixed-precision"
            };
            ("the steps of the activations are too coarse".to_owned(), fix)
        })
    }

    /// The output's noise if `distort` changes the tensors that have an encoding. It is told whether
    /// the tensor is a constant.
    fn noise(
        &self,
        graph: &Graph,
        distort: impl Fn(bool, &qnnspec_graph::qnn::Encoding, &Array) -> Option<Array>,
    ) -> Result<f64, Error> {
        let observe = |tensor: Tensor, array: &mut Array| {
            let value = &graph[tensor];
            if let Some(changed) =
                value.encoding.as_ref().and_then(|own| distort(value.is_constant, own, array))
            {
                *array = changed;
            }
        };
        let roots = &graph.outputs[self.at..=self.at];
        let output =
            run_part(&mut Constants::passing(graph), roots, |it| self.inputs.get(&it), observe)?;
        Ok(Pair::new(&output[0], &self.exact, &self.exact, UNLIMITED).sums().noise)
    }

    /// The first tensor that passes the end of its range by a tenth of its width, where that matters.
    fn most_clipped(&self) -> Option<Tensor> {
        let before = self.program.quantized_from.as_ref()?;
        let limits = self.extents.limits(&before.program);
        let is_clipped = |(tensor, encoding): &(&Tensor, &qnnspec_graph::qnn::Encoding)| {
            let ([low, high], needed) =
                (encoding.limits(), limits.get(tensor).copied().unwrap_or(UNLIMITED));
            let slack = (high - low) / 10.0;
            self.extents.real(**tensor).is_some_and(|[min, max]| {
                min.max(needed[0]) < low - slack || max.min(needed[1]) > high + slack
            })
        };
        before.encodings.iter().filter(is_clipped).map(|(tensor, _)| *tensor).min()
    }

    fn name(&self, tensor: Tensor) -> String {
        let (graph, model) = (&self.program.unquantized().graph, self.program.model());
        match (graph.inputs.iter().position(|&it| it == tensor), graph.producer(tensor)) {
            (Some(at), _) => format!("the input `{}`", model[model.inputs[at]].name),
            (_, Some(node)) => {
                node.origin.node.map_or("a value".to_owned(), |id| format!("`{}`", model[id].name))
            }
            _ => "a constant".to_owned(),
        }
    }
}
