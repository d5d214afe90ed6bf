//! Finds the layer at which a model loses accuracy on the HTP, and says why.
//!
//! Each layer gets two errors. The *accumulated* one compares the emulator's value with the f32
//! reference. The *local* one compares it with f32 on the emulator's own inputs to that layer, so a
//! layer is not blamed for what came before it.
//!
//! ```no_run
//! use qnnspec_compiler::Program;
//! use qnnspec_debugger::{Criterion, Debugger, Error, Report, Sample};
//! use qnnspec_graph::{Array, vocab::Soc};
//! use qnnspec_htp::Worker;
//!
//! fn debug(program: &Program, soc: &Soc, worker: &mut Worker, x: Array) -> Result<Report, Error> {
//!     let mut debugger = Debugger::new(program, soc, Criterion::sqnr(None));
//!     debugger.observe(worker, &[Sample::new(vec![x])])?;
//!     Ok(debugger.report())
//! }
//! ```

mod cause;
mod criterion;
mod layers;
mod layout;
mod ledger;
mod names;
mod reference;
mod render;
mod report;
mod suggestion;
mod trial;

use std::collections::BTreeMap;

use itertools::Itertools;
use qnnspec_compiler::{Program, Search, inspect};
use qnnspec_graph::Array;
use qnnspec_graph::vocab::Soc;
use qnnspec_htp::Worker;

pub use self::cause::Cause;
pub use self::criterion::{Criterion, Metric};
use self::layers::Layers;
use self::ledger::Ledger;
pub use self::render::{profile_page, profile_trace};
pub use self::report::{Divergence, Layer, Output, Report, Suggestion};
pub use self::suggestion::Searcher;
use self::trial::{Host, Trial};

/// About how much of the emulator's values are held at once.
const BATCH_BYTES: usize = 1 << 29;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sample's [`reference`](Sample::reference) is not of this model.
    #[error("{message}")]
    Reference {
        /// Its position among the samples of the call.
        sample: usize,
        message: String,
    },
    #[error(transparent)]
    Compiler(#[from] qnnspec_compiler::Error),
}

impl From<qnnspec_graph::Error> for Error {
    fn from(error: qnnspec_graph::Error) -> Self {
        Self::Compiler(error.into())
    }
}

/// One run of the model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sample {
    /// In the model's order, and then the state that the call finds, if there is any.
    pub inputs: Vec<Array>,
    /// What PyTorch computes from them, by node name. With it, a wrong spec is found too.
    pub reference: Option<BTreeMap<String, Array>>,
}

impl Sample {
    pub fn new(inputs: Vec<Array>) -> Self {
        Self { inputs, reference: None }
    }
}

/// The values of one sample by node name, with PyTorch's shapes and dtypes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Values {
    pub htp: BTreeMap<String, Array>,
    pub cpu: BTreeMap<String, Array>,
}

/// Compares a program on the emulator with the CPU reference, over any number of samples.
pub struct Debugger<'p> {
    soc: &'p Soc,
    layers: Layers<'p>,
    host: Host<'p>,
    criterion: Criterion,
    ledger: Ledger,
    keeps_values: bool,
    /// Verification has blamed a node, which is not looked for again.
    has_fault: bool,
}

impl<'p> Debugger<'p> {
    /// `program` is ready to compile: it has its encodings, if it needs any.
    pub fn new(program: &'p Program, soc: &'p Soc, criterion: Criterion) -> Self {
        let layers = Layers::of(program);
        let (host, ledger) = (Host::new(program), Ledger::new(&layers));
        Self { soc, layers, host, criterion, ledger, keeps_values: false, has_fault: false }
    }

    /// Makes [`Debugger::observe`] give each sample's values.
    pub fn keeping_values(self, keeps_values: bool) -> Self {
        Self { keeps_values, ..self }
    }

    /// How many samples to observe at once. Each call compiles the model twice, and holds every
    /// value of its samples.
    pub fn batch_size(&self) -> usize {
        let graph = self.layers.program.graph();
        let elements: usize = self.layers.measured().map(|it| graph[it].ty.numel()).sum();
        (BATCH_BYTES / size_of::<f32>() / elements.max(1)).max(1)
    }

    pub fn observe(
        &mut self,
        worker: &mut Worker,
        samples: &[Sample],
    ) -> Result<Vec<Values>, Error> {
        for (at, sample) in samples.iter().enumerate() {
            let checked = sample.reference.as_ref().map(|it| reference::check(&self.layers, it));
            checked.transpose().map_err(|message| Error::Reference { sample: at, message })?;
        }
        let program = self.layers.program;
        let inputs = samples.iter().map(|sample| sample.inputs.as_slice()).collect_vec();
        let outputs = &program.graph().outputs;
        let exposed = self.layers.measured().filter(|it| !outputs.contains(it)).collect_vec();
        // Exposing a tensor stops the vendor from fusing across it, so the real graph runs too.
        let real = match inspect::run_exposing(program, worker, self.soc, &[], &inputs) {
            Err(qnnspec_compiler::Error::Htp(error)) if error.is_about_graph() => {
                return Err(self.name_failure(worker, error, &inputs)?.into());
            }
            other => other?,
        };
        for (inputs, outputs) in inputs.iter().zip(&real) {
            if !self.has_fault && !inspect::is_explained(program, inputs, outputs)? {
                let problems = inspect::locate(program, worker, self.soc, inputs)?;
                self.has_fault = !problems.is_empty();
                self.ledger.add_fault(&self.layers, &problems);
            }
        }
        let probed = inspect::run_exposing(program, worker, self.soc, &exposed, &inputs)?;

        let mut values = Vec::new();
        for (sample, real, probed) in itertools::izip!(samples, real, probed) {
            let htp = outputs.iter().chain(&exposed).copied().zip(probed).collect();
            let trial = Trial::new(&self.layers, &mut self.host, sample, htp, real)?;
            self.ledger.add(&trial, &mut self.host, &self.criterion)?;
            values.extend(self.keeps_values.then(|| trial.values()));
        }
        Ok(values)
    }

    /// Ties a failure of the vendor's library to the nodes that cause it.
    fn name_failure(
        &self,
        worker: &mut Worker,
        error: qnnspec_htp::Error,
        samples: &[&[Array]],
    ) -> Result<qnnspec_compiler::Error, Error> {
        for sample in samples {
            let problems = inspect::locate(self.layers.program, worker, self.soc, sample)?;
            if !problems.is_empty() {
                return Ok(qnnspec_compiler::Error::Refused(problems));
            }
        }
        Ok(error.into())
    }

    /// What the samples so far have shown.
    pub fn report(&self) -> Report {
        Report::new(&self.layers, &self.ledger, &self.criterion, self.soc)
    }

    /// As [`Debugger::report`], but for rounding noise it suggests what a
    /// [search](qnnspec_compiler::Compiler::search) for `target_db` chooses. The search, if one was
    /// needed, says what that costs.
    pub fn report_with_search(
        &self,
        target_db: f64,
        search: Searcher<'_>,
    ) -> Result<(Report, Option<Search>), Error> {
        let mut report = self.report();
        let found = suggestion::searched(&self.layers, &self.ledger, self.soc, target_db, search)?;
        if let Some(chosen) = found.as_ref().and_then(|it| it.chosen.as_ref())
            && chosen.overrides != inspect::overrides(self.layers.program)
        {
            report.suggested_overrides = chosen.overrides.iter().map(Suggestion::of).collect();
        }
        Ok((report, found))
    }
}
