//! What `compile` says of a file that it built.

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use qnnspec_compiler::{Binary, Bundle, Estimate, Needs, OnDevice, Problem, Tuned, Verified};
use qnnspec_graph::vocab::SdkVersion;
use serde::Serialize;
use serde_json::{Value, json};

use crate::console::{self, count};
use crate::failure::{Failure, Result};
use crate::search::Found;
use crate::{device, problem, tuning};

/// What became of one product. Its JSON has the same keys whether or not it was built.
#[derive(Default, Serialize)]
pub struct Outcome {
    ok: bool,
    product: Option<String>,
    output: Option<String>,
    sdk: Option<SdkVersion>,
    pub sdk_root: Option<String>,
    needs: Option<Needs>,
    #[serde(flatten)]
    first: Figures,
    methods: Vec<Method>,
    shares_weights: bool,
    seconds: Option<Seconds>,
    search: Option<Found>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
struct Method {
    name: String,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Default, Serialize)]
struct Figures {
    /// As values, so that a scale has the very digits that `inspect` gives.
    inputs: Value,
    outputs: Value,
    state: Value,
    nodes: Option<usize>,
    parts: Option<usize>,
    cycles: Option<u64>,
    estimated_on: Option<String>,
    #[serde(skip)]
    estimate: Option<Estimate>,
    verification: Option<Verified>,
    device: Option<OnDevice>,
    tuning: Option<Tuned>,
}

#[derive(Serialize)]
struct Seconds {
    total: f64,
    vendor: f64,
}

impl Outcome {
    pub fn of(
        bundle: &Bundle,
        output: &Path,
        needs: Needs,
        started: Instant,
        search: Option<Found>,
        tuned: Vec<Option<Tuned>>,
    ) -> Self {
        let (methods, mut problems) = (bundle.methods(), Found::warnings(search.as_ref()));
        let name = |binary: &Binary| binary.program().model().method().to_owned();
        for (binary, warning) in
            methods.iter().flat_map(|it| it.warnings().iter().map(move |own| (it, own)))
        {
            let mut warning = warning.clone();
            if methods.len() > 1 {
                warning.message = format!("in `{}`: {}", name(binary), warning.message);
            }
            problems.push(warning);
        }
        problems.extend_from_slice(bundle.warnings());
        Self {
            ok: true,
            product: None,
            output: Some(output.display().to_string()),
            sdk: Some(methods[0].sdk()),
            sdk_root: None,
            needs: Some(needs),
            first: Figures::of(&methods[0], tuned[0].clone()),
            methods: methods
                .iter()
                .zip(tuned)
                .map(|(it, tuned)| Method { name: name(it), figures: Figures::of(it, tuned) })
                .collect(),
            shares_weights: bundle.shares_weights(),
            seconds: Some(Seconds {
                total: started.elapsed().as_secs_f64(),
                vendor: bundle.vendor_seconds(),
            }),
            search,
            problems,
        }
    }

    /// Prints all that is not JSON.
    pub fn report(
        product: Option<String>,
        warnings: Vec<Problem>,
        outcome: Result<Self>,
        json: bool,
    ) -> Result<Self> {
        let failed =
            |failure: Failure| Self { problems: failure.into_problems(), ..Self::default() };
        let outcome = outcome.unwrap_or_else(failed);
        let problems =
            problem::of_product([warnings, outcome.problems].concat(), product.as_deref());
        let outcome = Self { product, problems, ..outcome };

        problem::note(&outcome.problems);
        if let Some(summary) = outcome.summary().filter(|_| !json) {
            console::print(summary)?;
        }
        Ok(outcome)
    }

    fn summary(&self) -> Option<String> {
        let (output, sdk, total) = (self.output.as_ref()?, self.sdk?, self.seconds.as_ref()?.total);
        let (whole, each) = match &self.methods[..] {
            [only] => (only.figures.summary()?, Vec::new()),
            all => {
                let sharing = if self.shares_weights { " that share weights" } else { "" };
                let each = all
                    .iter()
                    .filter_map(|it| Some(format!("{}: {}", it.name, it.figures.summary()?)));
                (count(all.len(), "method") + sharing, each.collect())
            }
        };
        let latencies = self.methods.iter().flat_map(|it| &it.figures.device).map(device::summary);
        let lines = each
            .into_iter()
            .chain(self.methods.iter().flat_map(|it| &it.figures.tuning).flat_map(tuning::summary))
            .chain([format!("needs {}", self.needs.as_ref()?)])
            .chain(latencies)
            .join("\n  ");
        let search = String::from_iter(self.search.iter().map(|it| it.summary() + "\n"));
        Some(format!("{search}{output}: SDK {sdk}, {whole}, {total:.2} s\n  {lines}"))
    }
}

impl Figures {
    fn of(binary: &Binary, tuning: Option<Tuned>) -> Self {
        let program = binary.program();
        Self {
            inputs: json!(program.inputs()),
            outputs: json!(program.outputs()),
            state: json!(program.state()),
            nodes: Some(program.graph().live_nodes().len()),
            parts: Some(binary.parts()),
            cycles: binary.estimate().map(|it| it.cycles),
            estimated_on: binary.estimate().map(|it| it.soc.clone()),
            estimate: binary.estimate().cloned(),
            verification: binary.verified().cloned(),
            device: binary.on_device().cloned(),
            tuning,
        }
    }

    fn summary(&self) -> Option<String> {
        let parts =
            String::from_iter(self.parts.filter(|&it| it > 1).map(|it| format!(" in {it} parts")));
        let cycles = String::from_iter(self.estimate.iter().map(|it| format!(", {it}")));
        let verdict = match &self.verification {
            Some(found) => format!("verified at {:.1} dB", found.sqnr_db),
            None => "not verified".to_owned(),
        };
        Some(format!("{}{parts}{cycles}, {verdict}", count(self.nodes?, "node")))
    }
}
