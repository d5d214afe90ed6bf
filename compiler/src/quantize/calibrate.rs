//! Runs samples through the CPU reference, and records what each quantized tensor holds.

use std::collections::HashMap;
use std::sync::mpsc;
use std::thread;

use qnnspec_cpu::Constants;
use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::{Array, Elements, Tensor};
use rayon::prelude::*;

use super::histogram::{Histogram, RangeMethod};
use super::reach::Reach;
use super::{Encodings, Plan, classes};
use crate::problem::Finding;
use crate::{Calls, Error, Program};

const QUEUED_TENSORS: usize = 4;

/// Takes one sample at a time, and keeps only a histogram of each tensor.
pub struct Calibrator<'p> {
    program: &'p Program,
    plan: Plan<'p>,
    constants: Constants<'p>,
    histograms: HashMap<Tensor, Histogram>,
    samples: usize,
    calls: Calls,
}

impl<'p> Calibrator<'p> {
    pub fn new(program: &'p Program) -> Result<Self, Error> {
        program.check_is_quantizable()?;
        let plan = Plan::of(program);
        let histograms =
            plan.activations.keys().map(|&tensor| (tensor, Histogram::new())).collect();
        Ok(Self {
            program,
            plan,
            constants: Constants::new(&program.graph),
            histograms,
            samples: 0,
            calls: Calls::new(program)?,
        })
    }

    /// `inputs` are in the model's order. Each call finds the state that the last one left.
    pub fn observe(&mut self, inputs: &[Array]) -> Result<(), Error> {
        let mut calls = std::mem::take(&mut self.calls);
        let outputs = calls.call(inputs, |all| self.observe_with_state(all));
        self.calls = calls;
        outputs.map(drop)
    }

    fn observe_with_state(&mut self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        let (model, on_device) =
            (&self.program.lowering.model, self.program.device_inputs(inputs)?);
        for (&id, input) in model.inputs.iter().zip(inputs) {
            if matches!(input.elements(), Elements::Floats(floats) if floats.iter().any(|value| value.is_nan()))
            {
                return Err(Error::Input(format!(
                    "`{}` holds a NaN, which gives no range",
                    model[id].name
                )));
            }
        }
        Ok(self.program.in_model_shapes(&self.count(&on_device)?))
    }

    /// `inputs` are in the shapes that the graph takes.
    pub(super) fn count(&mut self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        // Another thread counts each tensor's values while the next tensors are computed.
        let (sender, receiver) = mpsc::sync_channel::<(Tensor, Array)>(QUEUED_TENSORS);
        let Self { constants, histograms, .. } = self;
        let outputs = thread::scope(|scope| {
            scope.spawn(|| {
                for (tensor, array) in receiver {
                    if let (Some(histogram), Elements::Floats(floats)) =
                        (histograms.get_mut(&tensor), array.elements())
                    {
                        histogram.add(floats);
                    }
                }
            });
            qnnspec_cpu::run_observed(constants, inputs, move |tensor, array| {
                sender.send((tensor, array.clone())).expect("the counting thread outlasts the run");
            })
        })?;
        self.samples += 1;
        Ok(outputs)
    }

    pub fn encodings(&self, method: RangeMethod) -> Result<Encodings, Error> {
        Ok(Encodings::from_tensors(&self.plan, &self.checked(method, &Reach::default())?))
    }

    pub(super) fn checked(
        &self,
        method: RangeMethod,
        reach: &Reach,
    ) -> Result<HashMap<Tensor, Encoding>, Error> {
        if self.samples == 0 {
            return Err(Error::Input("calibration needs at least one sample".into()));
        }
        self.check_fixed_ranges()?;
        self.choose(method, reach)
    }

    pub(super) fn choose(
        &self,
        method: RangeMethod,
        reach: &Reach,
    ) -> Result<HashMap<Tensor, Encoding>, Error> {
        let histograms = &self.histograms;
        let range = |(&tensor, activation): (&Tensor, &super::Activation)| {
            (tensor, histograms[&tensor].range(method, reach.cost(tensor), activation.bits))
        };
        let mut ranges = self.plan.activations.par_iter().map(range).collect();
        reach.widen(&mut ranges, |tensor| self.histograms[&tensor].typical());
        Ok(classes::run(&self.plan, &ranges)?)
    }

    /// Refuses values that an encoding which the HTP dictates would clip.
    fn check_fixed_ranges(&self) -> Result<(), Error> {
        let mut findings = Vec::new();
        for step in &self.plan.steps {
            for (port, tensor, _) in step.quantized() {
                if let (Some(fixed), Some(histogram)) =
                    (step.fixed(port), self.histograms.get(&tensor))
                    && let seen = histogram.extent.real()
                    && !seen.fits(&fixed)
                {
                    let ([min, max], op) = (fixed.limits(), step.node.op.name);
                    let message = format!(
                        "quantized, {op} holds values from {min} to {max}, and calibration finds {} to {}",
                        seen.min, seen.max
                    );
                    findings.push(Finding::new(
                        step.node.origin,
                        qnnspec_graph::Error::unsupported(message),
                    ));
                }
            }
        }
        crate::execute::refuse_if_any(&self.program.lowering.explain(findings))
    }
}
