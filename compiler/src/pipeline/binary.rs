//! What the last stage gives.

use qnnspec_graph::vocab::{SdkVersion, Soc};
use qnnspec_htp::Stats;

use crate::pte::{self, Options};
use crate::verify::Built;
use crate::{Error, Estimate, Needs, OnDevice, Problem, Program, Pte, Repair, Verified};

/// A context binary, and what is known of it.
pub struct Binary {
    pub(super) built: Built,
    pub(super) soc: Soc,
    pub(super) options: Options,
    pub(super) estimate: Option<Estimate>,
}

impl Binary {
    /// As a program for ExecuTorch's stock runtime.
    pub fn pte(&self) -> Result<Pte<'_>, Error> {
        Pte::of_methods(
            &[self.method(self.built.compiled.binaries())],
            &[],
            &self.soc,
            self.options,
        )
    }

    /// With one of `binaries` for each part.
    pub(super) fn method<'b>(
        &'b self,
        binaries: impl Iterator<Item = &'b [u8]>,
    ) -> pte::Method<'b, 'b> {
        let Built { program, compiled, swapped, .. } = &self.built;
        let parts = compiled.parts.iter().map(|(part, _)| part.clone()).zip(binaries).collect();
        pte::Method { program, parts, swapped: swapped.clone() }
    }

    /// More than one only if it was [split](super::Compiler::with_splitting).
    pub fn parts(&self) -> usize {
        self.built.compiled.parts.len()
    }

    pub(super) fn size_bytes(&self) -> u64 {
        self.built.compiled.binaries().map(|it| it.len() as u64).sum()
    }

    /// What an app must have to load [`Binary::pte`].
    pub fn pte_needs(&self) -> Needs {
        Needs::of_pte(self.sdk(), self.options.layout, &self.built.program.lowering.registry)
    }

    /// What an app must have to load [`Binary::context_binary`].
    pub fn context_binary_needs(&self) -> Needs {
        Needs::of_context_binary(self.sdk())
    }

    /// That of its first [part](Binary::parts).
    pub fn context_binary(&self) -> &[u8] {
        &self.built.compiled.parts[0].1.binary
    }

    /// The model as it was compiled, with its repairs.
    pub fn program(&self) -> &Program {
        &self.built.program
    }

    /// The version that the library reports.
    pub fn sdk(&self) -> SdkVersion {
        self.built.program.target().sdk
    }

    pub fn stats(&self) -> Stats {
        self.built.compiled.stats()
    }

    /// The SoC's own, or one that was [borrowed](super::Compiler::with_borrowed_estimate).
    pub fn estimate(&self) -> Option<&Estimate> {
        self.estimate.as_ref()
    }

    /// `None` if verification was off, or was not possible. A warning then says why.
    pub fn verified(&self) -> Option<&Verified> {
        self.built.verified.as_ref()
    }

    /// `None` if it ran on the emulator, or not at all.
    pub fn on_device(&self) -> Option<&OnDevice> {
        self.built.on_device.as_ref()
    }

    /// Also without verification, nodes that the library cannot compile are repaired.
    pub fn repairs(&self) -> &[Repair] {
        &self.built.repairs
    }

    pub fn warnings(&self) -> &[Problem] {
        &self.built.warnings
    }
}
