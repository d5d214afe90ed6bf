//! The reproducers of `specs/faults/`, and the cases of `specs/forms/`.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Error, Program, inspect};
use qnnspec_graph::vocab::{Precision, SdkVersion, Soc, Target};
use qnnspec_graph::{Fault, Registry};
use qnnspec_htp::sdk;

use crate::compare::Tolerance;
use crate::golden::Model;
use crate::steps::Steps;
use crate::{Breadth, GraphSuite, Harness, Outcome, REFERENCE, describe};

impl Harness {
    /// The workaround applies to each reproducer somewhere, and keeps its results.
    pub(crate) fn fault_on_cpu(&self, name: &str, suite: &GraphSuite) -> Outcome {
        let fault = self.find_fault(name)?;
        let targets = self
            .emulated_targets(sdk::installable())
            .into_iter()
            .filter(|&(_, target)| fault.occurs_on(target));
        let targets = targets.map(|(_, target)| target).collect_vec();
        let (without, mut shown) = (self.registry.clone().without(&[name]), String::new());
        let models = self.models(&suite.cases)?;
        for (text, model) in &models {
            let changed = |&target: &Target| {
                let program = lowered(model, self.registry, target)?;
                let plain = lowered(model, &without, target).map(|it| it.listing().to_string());
                (plain != Some(program.listing().to_string())).then_some(program)
            };
            // The simplest graph to read is that of the first precision, on the newest SDK. A new
            // arch must not change it.
            let key = |target: &&Target| (target.precision, target.arch > REFERENCE.arch);
            let mut ordered = targets.iter().rev().sorted_by_key(key);
            let program = ordered.find_map(changed);
            let program = program.ok_or(format!("the workaround does not apply to `{text}`"))?;
            keeps_results(inspect::unquantized(&program), model)
                .map_err(|why| format!("`{text}`: {why}"))?;
            shown +=
                &format!("# {text}\n## {}\n{}\n\n", describe(program.target()), program.listing());
        }
        let summary = self.summary(models.iter().map(|(text, model)| (*text, model)));
        Ok(format!("{summary}\n\n{}", shown.trim_end()))
    }

    /// Within its bounds, some reproducer shows the fault once its workaround is off. With the
    /// workarounds on, all are right on every target.
    pub(crate) fn fault_on_htp(&self, name: &str, suite: &GraphSuite) -> Outcome {
        let (fault, models) = (self.find_fault(name)?, self.models(&suite.cases)?);
        let mut targets = self.emulated_targets(self.emulator.sdks()?);
        targets.retain(|&(_, target)| {
            models.iter().any(|(_, model)| lowered(model, self.registry, target).is_some())
        });
        if let Breadth::Seeded(seed) = self.emulator.breadth {
            let mut hasher = DefaultHasher::new();
            (Some(seed.to_string()), name).hash(&mut hasher);
            let within = targets.iter().filter(|(_, target)| fault.occurs_on(*target));
            let seeded = targets.get(hasher.finish() as usize % targets.len().max(1));
            targets =
                within.clone().take(1).chain(within.rev().take(1)).chain(seeded).copied().collect();
        }

        let without = self.registry.clone().without(&[name]);
        let (mut known, mut failures, mut shown_on) = (HashMap::new(), Vec::new(), Vec::new());
        for &(soc, target) in &targets {
            let mut faults = |registry: &Registry| -> Outcome<Option<String>> {
                for (at, (_, model)) in models.iter().enumerate() {
                    let Some(program) = lowered(model, registry, target) else { continue };
                    let key = (at, &soc.name, target.sdk, program.listing().to_string());
                    if !known.contains_key(&key) {
                        known.insert(key.clone(), self.fault_in(&program, model, soc)?);
                    }
                    if let Some(fault) = &known[&key] {
                        return Ok(Some(format!("reproducer {}: {fault}", at + 1)));
                    }
                }
                Ok(None)
            };
            let (is_shown, is_within) = (faults(&without)?.is_some(), fault.occurs_on(target));
            shown_on.extend(is_shown.then_some(target));
            failures.extend(match faults(self.registry)? {
                Some(fault) if is_within => {
                    Some(format!("the workaround fails in {}: {fault}", describe(target)))
                }
                Some(fault) => Some(format!("it also occurs in {}: {fault}", describe(target))),
                None => (is_within && !is_shown)
                    .then(|| format!("no reproducer shows it in {}", describe(target))),
            });
        }
        let summary =
            format!("shown on {} of {} targets{}", shown_on.len(), targets.len(), table(&shown_on));
        if failures.is_empty() && !shown_on.is_empty() {
            return Ok(summary);
        }
        let firsts = failures.iter().unique_by(|failure| failure.split(" in ").next());
        Err(format!("{}\n{summary}", firsts.format("\n")))
    }

    /// The form applies to some node of each case, and keeps its results.
    pub(crate) fn form_on_cpu(&self, name: &str, suite: &GraphSuite) -> Outcome {
        let mut shown = String::new();
        let models = self.models(&suite.cases)?;
        for (text, model) in &models {
            let programs = self.in_form(model, name, REFERENCE.sdk)?;
            let program = programs.first().ok_or(format!("the form does not apply to `{text}`"))?;
            keeps_results(inspect::unquantized(program), model)
                .map_err(|why| format!("`{text}`: {why}"))?;
            shown += &format!("# {text}\n{}\n\n", program.listing());
        }
        let summary = self.summary(models.iter().map(|(text, model)| (*text, model)));
        Ok(format!("{summary}\n\n{}", shown.trim_end()))
    }

    /// In the form, and with encodings that follow from those of the plain graph, each case is right.
    pub(crate) fn form_on_htp(&self, name: &str, suite: &GraphSuite) -> Outcome {
        let (soc, sdk) = (self.soc(), self.emulator.with_worker(|worker| worker.version())?);
        for (text, model) in self.models(&suite.cases)? {
            for program in self.in_form(&model, name, sdk)? {
                let outputs = self
                    .emulator
                    .with_worker(|worker| program.run_htp(worker, soc, &model.inputs))?;
                let outputs = outputs.map_err(|error| error.to_string())?;
                let least_db =
                    if program.target().precision == Precision::W8A8 { 25.0 } else { 35.0 };
                let place = format!("`{text}` at {}", program.target().precision);
                for (output, exact) in outputs.iter().zip(&model.outputs) {
                    let db = inspect::Pair::new(output, exact, exact, inspect::UNLIMITED)
                        .sums()
                        .sqnr_db();
                    if db < least_db {
                        return Err(format!("{place} has {db:.1} dB\n{}", program.listing()));
                    }
                }
            }
        }
        Ok("right".into())
    }

    fn find_fault(&self, name: &str) -> Outcome<&'static Fault> {
        let found = self.registry.faults().iter().find(|fault| fault.pattern.name == name);
        found.copied().ok_or(format!("there is no fault `{name}`: run `cargo xtask regen`"))
    }

    /// One SoC of each arch, with each of `sdks`, at each precision. Oldest first.
    fn emulated_targets(&self, sdks: Vec<SdkVersion>) -> Vec<(&'static Soc, Target)> {
        let socs = self.registry.archs().iter().filter_map(|arch| self.typical_soc(arch.name));
        let sdks = sdks.into_iter().rev();
        let target = |(sdk, soc, &precision): (_, &'static Soc, _)| {
            (soc, Target::new(soc.htp_arch, sdk, precision))
        };
        iproduct!(sdks, socs, Precision::ALL).map(target).collect()
    }

    /// The case in fp16, at w8a16 and at w8a8, wherever the form applies to one of its nodes.
    fn in_form(&self, model: &Model, name: &str, sdk: SdkVersion) -> Outcome<Vec<Program>> {
        let form = self.registry.form(name);
        let form = form.ok_or(format!("there is no form `{name}`: run `cargo xtask regen`"))?;
        let plain = self.registry.clone().without_workarounds();
        let each = |precision| {
            let program = lowered(model, &plain, Target::new(REFERENCE.arch, sdk, precision))?;
            inspect::in_form(&program, form)
        };
        Ok([Precision::Fp16, Precision::W8A16, Precision::W8A8]
            .into_iter()
            .filter_map(each)
            .collect())
    }

    /// How the library goes wrong on a program, if it does.
    fn fault_in(&self, program: &Program, model: &Model, soc: &Soc) -> Outcome<Option<String>> {
        self.emulator.with_worker_of(program.target().sdk, |worker| {
            let fault = match program.run_htp(worker, soc, &model.inputs) {
                Ok(outputs) if !program.target().precision.is_quantized() => {
                    Tolerance::HTP.judge(&outputs, &model.outputs).err()
                }
                Ok(outputs) => {
                    let simulated =
                        program.simulate(&model.inputs).map_err(|error| error.to_string())?;
                    let is_explained = inspect::is_explained(program, &model.inputs, &outputs);
                    let steps =
                        Steps::Kernels.judge(program.graph(), &model.inputs, &outputs, &simulated);
                    let is_explained = is_explained.map_err(|error| error.to_string())?;
                    (!is_explained)
                        .then(|| "rounding does not explain the result".to_owned())
                        .or(steps.err())
                }
                Err(Error::Htp(error)) if !error.is_about_graph() => return Err(error.to_string()),
                Err(error) => error.to_string().lines().next().map(str::to_owned),
            };
            if fault.is_some() {
                worker.restart().map_err(|error| error.to_string())?;
            }
            Ok(fault)
        })?
    }
}

/// `None` if the target refuses it.
fn lowered(model: &Model, registry: &Registry, target: Target) -> Option<Program> {
    let program = qnnspec_compiler::lower(&model.graph, registry, target);
    program.problems().is_empty().then(|| model.quantize(program).ok()).flatten()
}

fn keeps_results(program: &Program, model: &Model) -> Outcome<()> {
    let outputs = program.run_legalized(&model.inputs).map_err(|error| error.to_string())?;
    Tolerance::CPU.judge(&outputs, &model.outputs).map(drop)
}

/// A line for each set of precisions and SDKs that have the same archs.
fn table(targets: &[Target]) -> String {
    let archs = targets.iter().map(|it| ((it.precision, it.sdk), it.arch)).into_group_map();
    let sdks = archs
        .into_iter()
        .sorted()
        .map(|((precision, sdk), archs)| ((precision, archs), sdk.release()));
    let precisions = sdks
        .into_group_map()
        .into_iter()
        .sorted()
        .map(|((precision, archs), sdks)| ((archs, sdks), precision));
    let line = |((archs, sdks), precisions): ((Vec<_>, Vec<_>), Vec<Precision>)| {
        let [archs, sdks] = [archs.iter().join(" "), sdks.iter().join(" ")];
        format!("\n  {} | {archs} | {sdks}", precisions.iter().join(" "))
    };
    precisions.into_group_map().into_iter().sorted().map(line).collect()
}
