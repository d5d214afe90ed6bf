//! What a reviewer reads: each case's final graph, and each SoC's facts.

use itertools::Itertools;
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::{self, Model, Recorded};
use crate::{Outcome, REFERENCE, REGISTRY, Suite};

pub fn of_suite(suite: &Suite) -> Outcome {
    let section = |recorded: &Recorded| {
        let heading = recorded.case.text.trim().lines().map(|line| format!("# {line}")).join("\n");
        format!("{heading}\n{}", graphs(recorded, REFERENCE))
    };
    let cases = golden::all(suite)?;
    let mut sections = cases.iter().map(section).collect_vec();
    if let Some((at, listing)) =
        cases.iter().enumerate().find_map(|(at, it)| Some((at, quantized(it)?)))
    {
        sections[at] += &format!("\n## at w8a8\n{listing}");
    }
    assert(suite.family, suite.module, &sections.join("\n\n"));
    Ok(String::new())
}

pub fn of_soc(name: &str) {
    let soc = REGISTRY.soc(name).unwrap_or_else(|| panic!("no SoC is called `{name}`"));
    let facts = serde_yaml::to_string(soc).expect("a SoC is plain data");
    assert("socs", &name.to_lowercase(), &facts);
}

/// The graph of the case's call, and that of its write-back.
pub fn graphs(recorded: &Recorded, target: Target) -> String {
    let written = recorded.write_back.iter();
    let written = written.map(|model| format!("\n## writing back\n{}", graph(model, target)));
    graph(&recorded.call, target) + &written.format("").to_string()
}

/// The call's graph with its encodings, if it can be quantized and holds any floats.
fn quantized(recorded: &Recorded) -> Option<String> {
    let program = recorded.call.lower(Target::new(REFERENCE.arch, REFERENCE.sdk, Precision::W8A8));
    let is_telling = recorded.case.rejects.is_none() && program.needs_encodings();
    Some(recorded.call.quantize(is_telling.then_some(program)?).ok()?.listing().to_string())
}

fn graph(model: &Model, target: Target) -> String {
    let program = model.lower(target);
    match program.problems() {
        [] => program.listing().to_string(),
        problems => {
            problems.iter().map(|problem| format!("refused: {}", problem.message)).join("\n")
        }
    }
}

pub fn assert(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(crate::path("snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
