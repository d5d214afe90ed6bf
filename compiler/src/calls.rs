//! Successive calls of a model that has state.
//!
//! State is a graph's last inputs and outputs, so a call with its state is like any other sample.

use itertools::Itertools;
use qnnspec_cpu::Constants;
use qnnspec_graph::{Array, aten};

use crate::{Error, Program, Sample};

/// The state between the calls of one sequence. For a model with none, it changes nothing.
#[derive(Debug, Clone, Default)]
pub struct Calls {
    arguments: usize,
    state: Vec<Array>,
}

impl Calls {
    /// The state has the values that the model declares.
    pub fn new(program: &Program) -> Result<Self, Error> {
        let model = program.model();
        let declared = model.state_inputs().iter().filter_map(|&id| model[id].constant.as_ref());
        Ok(Self {
            arguments: model.arguments().len(),
            state: declared.map(|it| it.load()).try_collect()?,
        })
    }

    /// `run` takes the inputs and then the state, and gives the outputs and then the next state, as
    /// [`Program::run_cpu`] and its kin do. If `inputs` end in a state already, that one counts.
    pub fn call(
        &mut self,
        inputs: &[Array],
        run: impl FnOnce(&[Array]) -> Result<Vec<Array>, Error>,
    ) -> Result<Vec<Array>, Error> {
        let mut outputs = run(&self.completed(inputs))?;
        self.state = outputs.split_off(outputs.len() - self.state.len());
        Ok(outputs)
    }

    pub(crate) fn completed(&self, inputs: &[Array]) -> Vec<Array> {
        [inputs, if inputs.len() == self.arguments { &self.state } else { &[] }].concat()
    }

    pub(crate) fn state(&self) -> &[Array] {
        &self.state
    }
}

/// Gives each sample of a sequence the state that f32 has before it.
pub struct Unroller<'p> {
    program: &'p Program,
    constants: Constants<'p>,
    calls: Calls,
    /// It is run only when the state after it is asked for.
    last: Option<Vec<Array>>,
}

impl<'p> Unroller<'p> {
    pub fn new(program: &'p Program) -> Result<Self, Error> {
        let program = program.unquantized();
        Ok(Self {
            program,
            constants: Constants::new(&program.graph),
            calls: Calls::new(program)?,
            last: None,
        })
    }

    /// The next call's inputs, and then its state.
    pub fn complete(&mut self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        let completed = self.calls()?.completed(inputs);
        self.last = (self.program.model().state > 0).then(|| completed.clone());
        Ok(completed)
    }

    pub(crate) fn calls(&mut self) -> Result<&Calls, Error> {
        let Self { program, constants, calls, last } = self;
        if let Some(inputs) = last.take() {
            calls.call(&inputs, |all| {
                let outputs =
                    qnnspec_cpu::run_observed(constants, &program.device_inputs(all)?, |_, _| {})?;
                Ok(program.in_model_shapes(&outputs))
            })?;
        }
        Ok(calls)
    }
}

impl Program {
    /// The samples at these ascending positions of a sequence, each with its state.
    pub(crate) fn unrolled(
        &self,
        samples: &[Sample],
        positions: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<Vec<Array>>, Error> {
        let (mut unroller, mut done) = (Unroller::new(self)?, 0);
        let at = |position: usize| {
            let first = if self.model().state > 0 { done } else { position };
            done = position + 1;
            samples[first..done]
                .iter()
                .try_fold(Vec::new(), |_, it| unroller.complete(&self.load(it)?))
        };
        positions.into_iter().map(at).collect()
    }

    /// A call with no state among its inputs is the first of a sequence, and gives none back.
    pub(crate) fn once(
        &self,
        inputs: &[Array],
        run: impl FnOnce(&[Array]) -> Result<Vec<Array>, Error>,
    ) -> Result<Vec<Array>, Error> {
        if inputs.len() == self.model().inputs.len() {
            run(inputs)
        } else {
            Calls::new(self)?.call(inputs, run)
        }
    }

    /// For each state, its value in the model and its positions among the inputs and the outputs.
    pub(crate) fn state_ends(&self) -> impl Iterator<Item = (aten::ValueId, usize, usize)> {
        let model = self.model();
        itertools::izip!(
            model.state_inputs().iter().copied(),
            model.arguments().len()..,
            model.results().len()..
        )
    }
}
