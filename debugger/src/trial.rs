//! One sample's values on the emulator and in f32, and the experiments that can be made on them.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_compiler::{Program, Trace, inspect};
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::aten::{Value, ValueId};
use qnnspec_graph::{Array, Result, Tensor};

use crate::layers::{Layer, Layers};
use crate::reference::{self, Reference};
use crate::{Error, Sample, Values, layout};
use qnnspec_compiler::inspect::{Pair, UNLIMITED};

/// The constants of the graph before and after it got its encodings.
pub(crate) struct Host<'p> {
    pub exact: Constants<'p>,
    pub encoded: Constants<'p>,
}

impl<'p> Host<'p> {
    pub fn new(program: &'p Program) -> Self {
        let exact = Constants::new(inspect::unquantized(program).graph());
        Self { exact, encoded: Constants::new(program.graph()) }
    }
}

pub(crate) struct Trial<'t> {
    pub layers: &'t Layers<'t>,
    pub reference: Reference,
    /// The inputs, and the emulator's value of each measured tensor.
    htp: HashMap<Tensor, Array>,
    /// The emulator's outputs when nothing is exposed.
    real_outputs: Vec<Array>,
    limits: HashMap<Tensor, [f32; 2]>,
}

impl<'t> Trial<'t> {
    pub fn new(
        layers: &'t Layers<'t>,
        host: &mut Host<'_>,
        sample: &Sample,
        mut htp: HashMap<Tensor, Array>,
        real_outputs: Vec<Array>,
    ) -> std::result::Result<Self, Error> {
        let exact = inspect::unquantized(layers.program);
        let inputs = inspect::device_inputs(exact, &sample.inputs)?;
        let inputs: HashMap<_, _> = exact.graph().inputs.iter().copied().zip(inputs).collect();
        let (outputs, recorded) = (&exact.graph().outputs, sample.reference.as_ref());
        let reference = reference::run(layers, &mut host.exact, outputs, &inputs, recorded)?;
        htp.retain(|&tensor, _| layers.owner(tensor).is_some());
        htp.extend(inputs);
        let limits = reference.extents.limits(exact);
        Ok(Self { layers, reference, htp, real_outputs, limits })
    }

    /// The emulator's results of a layer against the reference's. A view shows the tensor under it.
    pub fn accumulated(&self, layer: &Layer<'_>) -> Vec<Pair> {
        let tensors = layer.results.iter().map(|(_, trace)| trace.tensor).unique();
        let pair = |tensor| {
            Some(self.pair(tensor, self.htp.get(&tensor)?, self.reference.values.get(&tensor)?))
        };
        tensors.filter_map(pair).collect()
    }

    /// The emulator's values of a layer's own tensors.
    pub fn on_htp(&self, layer: &Layer<'_>) -> Vec<Array> {
        layer.own.iter().map(|tensor| self.htp[tensor].clone()).collect()
    }

    /// Computes a layer's own tensors on the CPU, from the emulator's inputs to it.
    pub fn replay(
        &self,
        layer: &Layer<'_>,
        constants: &mut Constants<'_>,
        observe: impl FnMut(Tensor, &mut Array),
    ) -> Result<Vec<Array>> {
        let given = |tensor| self.htp.get(&tensor).filter(|_| !layer.own.contains(&tensor));
        run_part(constants, &layer.own, given, observe)
    }

    /// Two versions of a layer's own tensors.
    pub fn pairs(&self, layer: &Layer<'_>, actual: &[Array], expected: &[Array]) -> Vec<Pair> {
        let pair = |(&tensor, actual, expected)| self.pair(tensor, actual, expected);
        itertools::izip!(&layer.own, actual, expected).map(pair).collect()
    }

    pub fn pair(&self, tensor: Tensor, actual: &Array, expected: &Array) -> Pair {
        let reference = self.reference.values.get(&tensor).unwrap_or(expected);
        Pair::new(actual, expected, reference, self.limits(tensor))
    }

    /// Beyond these, no reader tells a tensor's values apart.
    pub fn limits(&self, tensor: Tensor) -> [f32; 2] {
        self.limits.get(&tensor).copied().unwrap_or(UNLIMITED)
    }

    /// The outputs of the graph as it is deployed.
    pub fn outputs(&self) -> Vec<Pair> {
        self.against_outputs(&self.real_outputs)
    }

    /// The outputs if the layers before `end` run on the emulator, and all others in f32. A layer
    /// among the others can be given its tensors in `replaced`.
    pub fn outputs_after(
        &self,
        end: usize,
        replaced: &[(Tensor, &Array)],
        host: &mut Host<'_>,
    ) -> Result<Vec<Pair>> {
        let given = |tensor: Tensor| match replaced.iter().find(|(own, _)| *own == tensor) {
            Some(&(_, array)) => Some(array),
            None => self.htp.get(&tensor).filter(|_| self.layers.owner(tensor) < Some(end)),
        };
        Ok(self.against_outputs(&run_part(
            &mut host.exact,
            self.exact_outputs(),
            given,
            |_, _| {},
        )?))
    }

    pub fn values(&self) -> Values {
        let model = self.layers.program.model();
        let named = |tensors: &HashMap<Tensor, Array>| {
            let results = self.layers.list.iter().flat_map(|layer| &layer.results);
            let value = |&(id, trace): &(ValueId, &Trace)| {
                let Value { name, ty, .. } = &model[id];
                Some((name.clone(), layout::to_model(tensors.get(&trace.tensor)?, trace, ty)))
            };
            results.filter_map(value).collect()
        };
        Values { htp: named(&self.htp), cpu: named(&self.reference.values) }
    }

    fn exact_outputs(&self) -> &[Tensor] {
        &inspect::unquantized(self.layers.program).graph().outputs
    }

    fn against_outputs(&self, outputs: &[Array]) -> Vec<Pair> {
        let pair = |(&tensor, actual)| self.pair(tensor, actual, &self.reference.values[&tensor]);
        self.exact_outputs().iter().zip(outputs).map(pair).collect()
    }
}
