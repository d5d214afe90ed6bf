//! qnnspec's generator: it loads YAML specs, checks them into one typed model, and emits Rust,
//! docs and JSON Schemas from that, or evaluates it. It does not depend on what it generates, so it can repair it.
//!
//! ```no_run
//! use std::path::Path;
//!
//! let specs = qnnspec_codegen::Specs::load(Path::new("specs"))?;
//! for change in specs.generate()?.write(Path::new("."))? {
//!     println!("{change}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod diagnostic;
mod diff;
#[doc(hidden)]
pub mod editor;
mod emit;
mod eval;
mod files;
#[doc(hidden)]
pub mod for_macros;
mod lang;
mod load;
mod model;
mod names;
mod suites;

use std::path::{Path, PathBuf};

use qnnspec_graph::Registry;
use qnnspec_vocab::{Arch, Override, Soc};

pub use self::check::products::ProductEntry;
#[doc(hidden)]
pub use self::check::products::ProductEntry as Product;
pub use self::diagnostic::Diagnostics;
pub use self::diff::diff;
pub use self::files::{Change, Files};
pub use self::model::Case;
pub use self::suites::Suite;

/// A folder of specs with no mistakes.
pub struct Specs(model::Model);

impl Specs {
    /// Reads and checks every spec under `dir`.
    pub fn load(dir: &Path) -> Result<Self, Diagnostics> {
        on_deep_stack(|| {
            let mut report = Diagnostics::default();
            let mut loader = load::Loader::new(&mut report);
            loader.folder(dir);
            let loaded = loader.finish();
            check::check(loaded, report).map(Self)
        })
    }

    /// Reads and checks a user's specs, which can call the built-in ones that `catalog` holds.
    #[doc(hidden)]
    pub fn load_beside(catalog: &str, dir: &Path) -> Result<Self, Diagnostics> {
        on_deep_stack(|| {
            let mut report = Diagnostics::default();
            let mut loader = load::Loader::new(&mut report);
            loader.root = dir.components().as_path().display().to_string();
            loader.catalog(catalog);
            loader.folder(dir);
            let loaded = loader.finish();
            check::check(loaded, report).map(Self)
        })
    }

    /// `base` with these specs added. They are evaluated as they are used, and never freed.
    /// `built_in` is the generated code of the catalog that they were loaded beside.
    #[doc(hidden)]
    pub fn add_to(self, base: Registry, built_in: &Registry) -> Registry {
        eval::extend(base, self.0, built_in)
    }

    /// The files that the specs become. It runs `rustfmt`.
    pub fn generate(&self) -> Result<Files, Error> {
        on_deep_stack(|| emit::files(&self.0, None))
    }

    /// As [`Specs::generate`], but formats only what changed since the run that wrote `cache`.
    #[doc(hidden)]
    pub fn generate_with_cache(&self, cache: &Path) -> Result<Files, Error> {
        on_deep_stack(|| emit::files(&self.0, Some(cache)))
    }

    pub fn suites(&self) -> Vec<Suite> {
        suites::all(&self.0)
    }

    /// A message for each name of the specs that hides a built-in one.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The suites that need no goldens: those of the faults, the forms, the QNN ops and the SoCs.
    #[doc(hidden)]
    pub fn other_suites(&self) -> Vec<Suite> {
        [suites::workarounds, suites::qnn_ops, suites::socs].map(|kind| kind(&self.0)).concat()
    }

    /// How many specs of each kind there are.
    pub fn summary(&self) -> String {
        fn own<'a>(homes: impl Iterator<Item = &'a load::Home>) -> usize {
            homes.filter(|home| !home.is_built_in).count()
        }
        let model = &self.0;
        format!(
            "{} ATen ops, {} QNN ops, {} rewrites, {} faults, {} forms, {} helpers, {} SoCs",
            own(model.ops.iter().map(|it| &it.home)),
            own(model.qnn_ops.iter().map(|it| &it.home)),
            model.rewrites.len(),
            model.faults.len(),
            own(model.forms.iter().map(|it| &it.rewrite.home)),
            own(model.helpers.iter().map(|it| &it.home)),
            model.socs.len()
        )
    }
}

/// Reads the spec of one SoC, whose arch must be among `archs`.
pub fn load_soc(path: &Path, archs: &[Arch]) -> Result<Soc, Diagnostics> {
    let mut report = Diagnostics::default();
    match load::lone_file(path, &mut report)
        .and_then(|spec| check::soc::soc(&spec, archs, &mut report))
    {
        Some(soc) => report.or(|| soc),
        None => Err(report),
    }
}

/// Reads a products file.
pub fn load_products(path: &Path) -> Result<Vec<ProductEntry>, Diagnostics> {
    let mut report = Diagnostics::default();
    let products =
        load::lone_file(path, &mut report).map(|file| check::products::check(&file, &mut report));
    report.or(|| products.unwrap_or_default())
}

/// Reads a mixed-precision file. Each override comes with the `file:line:column` of its pattern.
pub fn load_overrides(path: &Path) -> Result<Vec<(Override, String)>, Diagnostics> {
    let mut report = Diagnostics::default();
    let overrides =
        load::lone_file(path, &mut report).map(|file| check::overrides::check(&file, &mut report));
    report.or(|| overrides.unwrap_or_default())
}

/// A failure that is no mistake in the specs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: std::io::Error },
    #[error("cannot run rustfmt (`rustup component add rustfmt` installs it): {0}")]
    Rustfmt(String),
}

/// Parsing and emitting recurse on expressions, and the longest chain of operators that the limit
/// on tokens allows needs more stack than a thread has by default.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    const STACK_BYTES: usize = 256 << 20;

    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread
            .expect("a thread can be started")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
