//! The last stage for several methods, which become one file.

use itertools::{Itertools, izip};
use qnnspec_graph::ErrorKind;
use qnnspec_htp::{Weights, Worker};

use super::{Binary, Htp, Quantized, Verify};
use crate::device::Device;
use crate::quantize::fingerprint;
use crate::{Error, Problem, Program, Pte, size};

/// Smaller constants are equal by chance, and not worth a file that the emulator cannot load.
const LEAST_SHARED_ELEMENTS: usize = 1024;

/// How the methods go into their file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Packing {
    /// Equal weights are stored once, where the arch allows it.
    pub shares_weights: bool,
    /// All methods are one context binary, for an app without ExecuTorch.
    pub is_bare: bool,
    /// Methods of a `.pte` that only return these numbers, as ExecuTorch's runners ask for.
    pub constants: Vec<(String, Vec<i64>)>,
}

impl Default for Packing {
    fn default() -> Self {
        Self { shares_weights: true, is_bare: false, constants: Vec::new() }
    }
}

/// Each method is compiled, verified and repaired by itself. Only then are they built into one
/// context, since the emulator cannot load one that shares weights.
pub struct Bundle {
    methods: Vec<Binary>,
    /// For each part, the binary that holds it for all methods. Empty if each keeps its own.
    joint: Vec<Vec<u8>>,
    shares_weights: bool,
    constants: Vec<(String, Vec<i64>)>,
    vendor_seconds: f64,
    warnings: Vec<Problem>,
}

impl Bundle {
    /// `methods` are from [`Compiler::quantize_methods`](super::Compiler::quantize_methods).
    pub fn compile(
        methods: Vec<(Quantized<'_, Htp>, Verify)>,
        packing: &Packing,
    ) -> Result<Self, Error> {
        let names = methods.iter().map(|(it, _)| it.program.model().method());
        Self::check_names(names.chain(packing.constants.iter().map(|(name, _)| &name[..])))?;
        let (first, _) =
            methods.first().ok_or_else(|| Error::Input("there is no method".into()))?;
        let mut worker = (methods.len() > 1).then(|| first.backend.worker.another()).transpose()?;
        let compile = |(quantized, verify): (Quantized<'_, Htp>, Verify)| {
            let name = worker.is_some().then(|| quantized.program.model().method().to_owned());
            quantized
                .compile(&verify)
                .map_err(|error| name.iter().fold(error, |it, name| it.in_method(name)))
        };
        let methods: Vec<Binary> = methods.into_iter().map(compile).try_collect()?;
        let mut bundle = Self {
            vendor_seconds: methods.iter().map(|it| it.stats().vendor_seconds).sum(),
            warnings: Vec::from_iter(shared_state(&methods)?),
            methods,
            joint: Vec::new(),
            shares_weights: false,
            constants: packing.constants.clone(),
        };
        if packing.is_bare && bundle.methods.iter().any(|it| it.parts() > 1) {
            return Err(Error::Target("a method that was split needs a .pte".into()));
        }
        if packing.is_bare && bundle.methods.iter().any(|it| it.program().model().state > 0) {
            let warning = Problem::warning(
                "a .bin keeps no state: that is its last inputs and outputs, which the app must carry over",
            );
            bundle.warnings = vec![
                warning.with_fix("write a .pte, which also holds the values that it starts at"),
            ];
        }
        if let Some(worker) = &mut worker {
            bundle.shares_weights = packing.shares_weights && bundle.can_share()?;
            if bundle.shares_weights || packing.is_bare {
                bundle.join(worker)?;
            }
        }
        Ok(bundle)
    }

    /// Each is a graph's name too, which the vendor's library puts into the names of files.
    pub fn check_names<'n>(names: impl Iterator<Item = &'n str>) -> Result<(), Error> {
        const LONGEST: usize = 128;

        let names = names.collect_vec();
        let is_plain = |name: &str| {
            (1..=LONGEST).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let odd = names.iter().find(|it| !is_plain(it)).map(|name| {
            format!(
                "`{}` is no name for a method: use up to {LONGEST} letters, digits and `_`",
                name.escape_debug()
            )
        });
        let twice =
            names.iter().duplicates().next().map(|name| format!("two methods are named `{name}`"));
        odd.or(twice).map_or(Ok(()), |message| Err(Error::Input(message)))
    }

    pub fn methods(&self) -> &[Binary] {
        &self.methods
    }

    pub fn shares_weights(&self) -> bool {
        self.shares_weights
    }

    /// As a program for ExecuTorch's stock runtime.
    pub fn pte(&self) -> Result<Pte<'_>, Error> {
        let methods = self.methods.iter().map(|own| match &self.joint[..] {
            [] => own.method(own.built.compiled.binaries()),
            joint => own.method(joint.iter().map(Vec::as_slice)),
        });
        let Binary { soc, options, .. } = &self.methods[0];
        Pte::of_methods(&methods.collect_vec(), &self.constants, soc, *options)
    }

    /// With a graph for each method, if it was packed [bare](Packing::is_bare).
    pub fn context_binary(&self) -> &[u8] {
        self.joint.first().map_or(self.methods[0].context_binary(), Vec::as_slice)
    }

    /// The time inside the vendor's library.
    pub fn vendor_seconds(&self) -> f64 {
        self.vendor_seconds
    }

    /// Those of the file as a whole. Each method has its own.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Warns if there is something to share, and that cannot be done.
    fn can_share(&mut self) -> Result<bool, Error> {
        let each: Vec<_> = self.methods.iter().map(|it| weights_of(it.program())).try_collect()?;
        if each.into_iter().flatten().all_unique() {
            return Ok(false);
        }
        let (registry, arch) =
            (&self.methods[0].program().lowering.registry, self.methods[0].soc.htp_arch);
        let most =
            registry.archs().iter().find(|it| it.name == arch).map_or(0, |it| it.sharing_graphs);
        let obstacle = match most as usize {
            0 => Some(format!("{arch} cannot share weights")),
            most if most < self.methods.len() => {
                Some(format!("at most {most} methods can share weights"))
            }
            _ if !self.methods.iter().map(Binary::parts).all_equal() => {
                Some("the methods are split into different numbers of parts".to_owned())
            }
            _ => None,
        };
        self.warnings.push(match &obstacle {
            Some(why) => Problem::warning(format!("{why}, so each method has its own copy")),
            None => Problem::warning(
                "the methods share their weights, and the emulator cannot load such a file: \
                 what was verified is each method's unshared twin",
            )
            .with_fix("give --no-share-weights for a file that also runs on x86-64"),
        });
        Ok(obstacle.is_none())
    }

    fn join(&mut self, worker: &mut Worker) -> Result<(), Error> {
        for at in 0..self.methods[0].parts() {
            let (mut weights, mut graphs) = (Weights::new()?, Vec::new());
            for Binary { built, soc, .. } in &self.methods {
                let (program, (part, _)) = (&built.program, &built.compiled.parts[at]);
                let device =
                    Device::after(weights, &part.cut_from(&program.graph), program.model())?;
                graphs.push((device.graph, program.options(soc)?));
                weights = device.weights;
            }
            let (binary, seconds) = worker.compile_all(&graphs, &weights, self.shares_weights)?;
            self.warnings
                .extend(size::of_binary(&binary, &self.methods[0].program().lowering.registry));
            self.vendor_seconds += seconds;
            self.joint.push(binary);
        }
        Ok(())
    }
}

fn weights_of(program: &Program) -> Result<Vec<u64>, Error> {
    let graph = &program.graph;
    let operands = graph.live_nodes().into_iter().flat_map(|id| graph[id].operands()).unique();
    let large = operands
        .filter(|&it| graph[it].is_constant && graph[it].ty.numel() >= LEAST_SHARED_ELEMENTS);
    let prints: Vec<_> = large.map(|it| fingerprint(graph, [it])).try_collect()?;
    Ok(prints.into_iter().unique().collect())
}

/// Tells the app what to do for it. Fails if two methods hold one state in different ways.
fn shared_state(methods: &[Binary]) -> Result<Option<Problem>, Error> {
    let held = methods.iter().map(Binary::program).flat_map(|program| {
        let ends = izip!(program.model().state_inputs(), program.state());
        ends.filter(|(id, _)| program.model().shared.contains(id)).map(|(_, end)| end)
    });
    let held =
        held.sorted_by_key(|it| it.name.clone()).dedup().filter_map(|it| it.name).collect_vec();
    if let Some(name) = held.iter().duplicates().next() {
        let message = format!("the methods that share `{name}` hold it at different precisions");
        let fix = "give the nodes that read and write it one precision in all methods";
        return Err(Error::Refused(vec![
            Problem::error(ErrorKind::Unsupported, message).with_fix(fix),
        ]));
    }
    Ok(held.first().map(|first| {
        let others = if held.len() > 1 { format!(" and {} more", held.len() - 1) } else { String::new() };
        Problem::warning(format!(
            "the methods share the state `{first}`{others} only if the app gives them one memory; otherwise each has its own"
        ))
        .with_fix("make the C++ `Module` with `share_memory_arenas`, and load all methods before the first call")
    }))
}
