//! Quantizes the methods of one file so that they agree on the weights and the state that they share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use itertools::{Itertools, izip};
use qnnspec_graph::Array;
use qnnspec_graph::aten::{self, ValueId};
use qnnspec_htp::WorkerCommand;

use super::{Compiler, Effort, Htp, Lowered, Quantized, Ranges};
use crate::passes::lowering::Specs;
use crate::passes::{complex, mutation};
use crate::quantize::{Precedents, state};
use crate::{Calls, Error, Program, Sample, Unroller};

impl<'a> Compiler<'a> {
    /// As [`Compiler::lower`] and [`Lowered::quantize`], for models that are to be one [`Bundle`](super::Bundle).
    ///
    /// A weight is fitted once: in the `stand_in`, which is not compiled, or else in the first method
    /// that has it. A buffer of one name that several methods use, and one writes, is their common state.
    pub fn quantize_methods(
        &self,
        methods: &[(aten::Graph, Ranges)],
        stand_in: Option<&(aten::Graph, Ranges)>,
        command: &WorkerCommand,
        sdk_root: Option<&Path>,
    ) -> Result<Vec<Quantized<'a, Htp>>, Error> {
        let models = self.with_shared_state(methods.iter().map(|it| it.0.clone()).collect())?;
        let named = |model: &aten::Graph| {
            let name = (methods.len() > 1).then(|| model.method().to_owned());
            move |error: Error| name.iter().fold(error, |error, name| error.in_method(name))
        };
        let lower = |(model, (_, ranges)): (&aten::Graph, &(_, Ranges))| {
            self.clone()
                .with_ranges(ranges.clone())
                .lower(model, command, sdk_root)
                .map_err(named(model))
        };
        let lowered: Vec<_> = izip!(&models, methods).map(lower).try_collect()?;

        let mut precedents = (methods.len() > 1 || stand_in.is_some()).then(Precedents::default);
        if let Some(((model, ranges), first)) =
            stand_in.zip(lowered.first()).filter(|_| self.effort == Effort::Full)
        {
            let compiler = first.compiler.clone().with_ranges(ranges.clone());
            compiler.lower_for_cpu(model)?.quantize_after(precedents.as_mut())?;
        }
        // Of one model's shapes, the largest shows its layers the most.
        let shown = |model: &aten::Graph| {
            Reverse(
                model
                    .inputs
                    .iter()
                    .filter(|_| model.is_dynamic)
                    .map(|&it| model[it].ty.numel())
                    .sum::<usize>(),
            )
        };
        let (mut left, mut quantized) = (HashMap::new(), BTreeMap::new());
        for (at, model, mut own) in izip!(0.., &models, lowered).sorted_by_key(|it| shown(it.1)) {
            own.go_on_from(&mut left).map_err(named(model))?;
            quantized.insert(at, own.quantize_after(precedents.as_mut()).map_err(named(model))?);
        }
        let mut quantized = quantized.into_values().collect_vec();
        state::align(quantized.iter_mut().map(|it| &mut it.program).collect())?;
        Ok(quantized)
    }

    fn with_shared_state(&self, mut models: Vec<aten::Graph>) -> Result<Vec<aten::Graph>, Error> {
        if models.len() < 2 {
            return Ok(models);
        }
        let mut uses: BTreeMap<String, Vec<Use>> = BTreeMap::new();
        for (method, model) in models.iter().enumerate() {
            for own in self.uses(method, model) {
                uses.entry(model[own.value].stored_name().to_owned()).or_default().push(own);
            }
        }
        uses.retain(|_, all| {
            all.len() > 1 && all.iter().any(|it| it.writes) && all.iter().any(|it| it.reads)
        });
        for (name, all) in uses {
            let declared =
                all.iter().filter_map(|it| models[it.method][it.value].constant.as_ref());
            let declared: Vec<Array> = declared.map(|it| it.load()).try_collect()?;
            if let Some(other) = declared.iter().position(|it| *it != declared[0]) {
                let [first, other] = [0, other].map(|at| models[all[at].method].method());
                return Err(Error::Input(format!(
                    "`{first}` and `{other}` share the buffer `{name}`, and declare different values or shapes for it; \
                     export both before you run the model, or give the two buffers different names"
                )));
            }
            all.iter().for_each(|it| models[it.method].shared.push(it.value));
        }
        Ok(models)
    }

    fn uses(&self, method: usize, model: &aten::Graph) -> Vec<Use> {
        let (split, target) =
            (complex::run(model, self.registry), self.product.target(self.registry));
        let (written, _) = mutation::run(&split, &mut Specs::new(self.registry), target);
        let lowered = crate::lower_until(model, self.registry, target, crate::Pass::Lower);
        let read: HashSet<_> = model
            .nodes
            .iter()
            .flat_map(aten::Node::operands)
            .chain(model.outputs.clone())
            .collect();
        let stored = (0..model.values.len()).map(ValueId).filter(|&it| model[it].place.is_some());
        let own = stored.map(|value| {
            let writes = written.state_inputs().contains(&value);
            let reads = if writes {
                lowered.model().state_inputs().contains(&value)
            } else {
                read.contains(&value)
            };
            Use { method, value, writes, reads }
        });
        own.filter(|it| it.writes || it.reads).collect()
    }
}

/// What one method does with a stored tensor.
struct Use {
    method: usize,
    value: ValueId,
    writes: bool,
    /// It needs the value from before the call.
    reads: bool,
}

impl Lowered<'_, Htp> {
    /// Shared state that a method only reads is calibrated on what the methods before it have `left` there.
    fn go_on_from(&mut self, left: &mut HashMap<String, Array>) -> Result<(), Error> {
        let (program, model): (&Program, _) = (&self.program, self.program.model());
        let Ranges::Calibrate(samples, _) = &mut self.compiler.ranges else { return Ok(()) };
        let Some(first) = samples.first().filter(|_| !model.shared.is_empty()) else {
            return Ok(());
        };
        let mut start = Calls::new(program)?.completed(&program.load(first)?);
        for (id, input, _) in program.state_ends().filter(|&(id, _, at)| model.outputs[at] == id) {
            left.get(model[id].stored_name()).into_iter().for_each(|it| start[input] = it.clone());
        }
        samples[0] = Sample::Tensors(start);

        let mut unroller = Unroller::new(program)?;
        samples.iter().try_for_each(|it| unroller.complete(&program.load(it)?).map(drop))?;
        let last = izip!(model.state_inputs(), unroller.calls()?.state());
        let shared = last.filter(|(id, _)| model.shared.contains(id));
        left.extend(shared.map(|(&id, value)| (model[id].stored_name().to_owned(), value.clone())));
        Ok(())
    }
}
