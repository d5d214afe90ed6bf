//! The forms that tuning chose, which can be saved and given to a model again.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::vocab::closest;
use serde::{Deserialize, Serialize};

use super::sites;
use crate::passes::legalize::Workaround;
use crate::{Error, Problem, Program, versioned};

const VERSION: u32 = 1;

/// Equivalent forms, each for some nodes.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    version: u32,
    forms: Vec<Step>,
}

/// The names of `nodes` are those of the graph that the steps before it have left.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub form: String,
    pub nodes: Vec<String>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

impl Tuning {
    pub(super) fn of(forms: Vec<Step>) -> Self {
        Self { version: VERSION, forms }
    }

    /// One line for each form.
    pub fn to_json(&self) -> String {
        let lines = self.forms.iter().flat_map(serde_json::to_string).map(|it| format!("\n  {it}"));
        format!("{{\"version\": {}, \"forms\": [{}\n]}}\n", self.version, lines.format(","))
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        versioned::from_json(text, VERSION)
    }

    /// A step that no longer suits the lowering costs only cycles, so it gives a warning.
    pub(crate) fn apply(
        &self,
        mut program: Program,
        warnings: &mut Vec<Problem>,
    ) -> Result<Program, Error> {
        for (at, step) in (1..).zip(&self.forms) {
            step.check(&program).map_err(|cause| Error::Input(format!("form {at}: {cause}")))?;
            match step.apply(&program) {
                Some(changed) => program = changed,
                None => warnings.push(
                    Problem::warning(format!(
                        "the saved form `{}` is left out: it does not apply to `{}` at this precision or target",
                        step.form,
                        step.nodes.iter().format("`, `")
                    ))
                    .with_fix("tune again"),
                ),
            }
        }
        Ok(program)
    }
}

impl Step {
    /// `None` unless the nodes are all there, and the form gives a graph without problems.
    pub fn apply(&self, program: &Program) -> Option<Program> {
        let (registry, nodes) =
            (&program.lowering.registry, HashMap::<_, _>::from_iter(sites::named(program)));
        let form = registry.form(&self.form)?;
        let forms =
            self.nodes.iter().map(|name| Some(Workaround::At(nodes.get(name)?.outputs[0], form)));
        // With no samples, a saved step gives the very encodings that it gave in its trial.
        Some(
            program
                .reworked_with_encodings(registry, &forms.collect::<Option<Vec<_>>>()?, &[])
                .ok()??
                .0,
        )
    }

    fn check(&self, program: &Program) -> Result<(), String> {
        let registry = &program.lowering.registry;
        if registry.form(&self.form).is_none() {
            let near = closest(&self.form, registry.forms().iter().map(|it| it.pattern.name));
            let hint = near.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            return Err(format!("no spec has the form `{}`{hint}", self.form));
        }
        let known: HashSet<_> =
            program.model().nodes.iter().map(|it| &it.name[..]).chain([""]).collect();
        let is_known =
            |name: &&String| name.rsplit_once('/').is_some_and(|(node, _)| known.contains(node));
        match self.nodes.iter().find(|name| !is_known(name)) {
            Some(name) => {
                Err(format!("the model has no node `{name}`; is the file of another model?"))
            }
            None if self.nodes.is_empty() => Err("it names no node".to_owned()),
            None => Ok(()),
        }
    }
}
