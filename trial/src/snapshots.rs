//! What a reviewer reads: each case's final graph, and each SoC's facts.

use itertools::Itertools;
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::{Model, Recorded};
use crate::{Harness, Outcome, REFERENCE, Suite};

impl Harness {
    /// Gives its text, and whether the figures at its top are above the floor.
    pub fn snapshot(&self, suite: &Suite) -> Outcome<(String, Outcome)> {
        let section = |recorded: &Recorded| {
            let heading =
                recorded.case.text.trim().lines().map(|line| format!("# {line}")).join("\n");
            format!("{heading}\n{}", self.graphs(recorded, REFERENCE))
        };
        let cases = self.recorded(suite, suite.cases)?;
        let mut sections = cases.iter().map(section).collect_vec();
        if let Some((at, listing)) =
            cases.iter().enumerate().find_map(|(at, it)| Some((at, self.quantized(it)?)))
        {
            sections[at] += &format!("\n## at w8a8\n{listing}");
        }
        let accepted = cases.iter().filter(|it| it.case.rejects.is_none());
        let summary = self.summary(accepted.map(|it| (it.case.text, &it.call)));
        let floor = self
            .registry
            .op(suite.name)
            .map_or(Ok(String::new()), |(op, _)| summary.hold_to_floor(op));
        Ok((format!("{summary}\n\n{}", sections.join("\n\n")), floor))
    }

    pub fn soc_snapshot(&self, name: &str) -> Outcome {
        let soc = self.registry.soc(name).ok_or(format!("no SoC is called `{name}`"))?;
        Ok(serde_yaml::to_string(soc).expect("a SoC is plain data"))
    }

    /// The graph of the case's call, and that of its write-back.
    pub fn graphs(&self, recorded: &Recorded, target: Target) -> String {
        let written = recorded.write_back.iter();
        let written =
            written.map(|model| format!("\n## writing back\n{}", self.graph(model, target)));
        self.graph(&recorded.call, target) + &written.format("").to_string()
    }

    /// The call's graph with its encodings, if it can be quantized and holds any floats.
    fn quantized(&self, recorded: &Recorded) -> Option<String> {
        let program =
            self.lower(&recorded.call, Target::new(REFERENCE.arch, REFERENCE.sdk, Precision::W8A8));
        let is_telling = recorded.case.rejects.is_none() && program.needs_encodings();
        Some(recorded.call.quantize(is_telling.then_some(program)?).ok()?.listing().to_string())
    }

    fn graph(&self, model: &Model, target: Target) -> String {
        let program = self.lower(model, target);
        match program.problems() {
            [] => program.listing().to_string(),
            problems => {
                problems.iter().map(|problem| format!("refused: {}", problem.message)).join("\n")
            }
        }
    }
}
