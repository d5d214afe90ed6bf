//! A user's specs, read when the program runs.

use std::path::Path;

use qnnspec_codegen::{Diagnostics, Specs};
use qnnspec_graph::Registry;

pub const CATALOG: &str = qnnspec_macros::catalog!();

/// `registry` with the specs of the folder `dir` added, as `--extra-specs` does it.
///
/// They can call the built-in specs. They stay in memory until the process ends.
pub fn with_extra_specs(registry: Registry, dir: &Path) -> Result<Registry, Diagnostics> {
    Ok(add(load(dir)?, registry))
}

pub fn load(dir: &Path) -> Result<Specs, Diagnostics> {
    Specs::load_beside(CATALOG, dir)
}

pub fn add(specs: Specs, registry: Registry) -> Registry {
    specs.add_to(registry, &qnnspec_generated::registry())
}
