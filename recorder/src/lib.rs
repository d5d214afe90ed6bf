//! Goldens: what PyTorch gives for the cases of a spec. This crate says which are out of date, and
//! carries the Python package `bless` that records them.
//!
//! It serves `qnnspec try` and `cargo xtask`, and has no stable API.
#![doc(hidden)]

mod select;

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, bail};
use qnnspec_codegen::Suite;
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use crate::select::select;

/// As in `python/bless/golden.py`.
pub const GOLDEN_VERSION: u32 = 1;

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../python/bless/", $name, ".py")))),*] };
}

/// It is part of the program, so any Python that has PyTorch can record.
const PACKAGE: [(&str, &str); 8] =
    modules!["__init__", "__main__", "golden", "makers", "model", "parts", "skeleton", "twins"];

/// A folder of goldens.
pub struct Goldens {
    folder: PathBuf,
    /// Python files that define custom ops.
    imports: Vec<PathBuf>,
    /// Of their contents, if there are any.
    digest: Option<String>,
}

impl Goldens {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, imports: Vec::new(), digest: None }
    }

    /// A golden is then stale if it was recorded before one of these files changed.
    pub fn importing(self, imports: &[PathBuf]) -> Result<Self> {
        let mut hasher = Sha256::new();
        for file in imports {
            hasher.update(
                fs::read(file).with_context(|| format!("{}: cannot be read", file.display()))?,
            );
        }
        let digest = (!imports.is_empty()).then(|| format!("{:x}", hasher.finalize()));
        Ok(Self { imports: imports.to_vec(), digest, ..self })
    }

    pub fn path(&self, suite: &Suite) -> PathBuf {
        self.folder.join(file_name(&suite.family, &suite.module))
    }

    /// The suites whose goldens are missing, or were recorded for other cases.
    pub fn stale<'a>(&self, suites: impl IntoIterator<Item = &'a Suite>) -> Vec<&'a Suite> {
        let is_current = |suite: &Suite| {
            Header::read(&self.path(suite)).is_some_and(|header| {
                header.describes(suite) && (self.digest.is_none() || header.imports == self.digest)
            })
        };
        suites.into_iter().filter(|suite| !is_current(suite)).collect()
    }

    /// Gives whether PyTorch ran every case. What it did not run has been reported.
    pub fn record(&self, python: Command, suites: &[&Suite], flags: &[&str]) -> Result<bool> {
        #[derive(Serialize)]
        struct Request<'a> {
            #[serde(flatten)]
            suite: &'a Suite,
            golden: PathBuf,
            imports: Option<&'a str>,
        }
        let imports = self.digest.as_deref();
        let requests =
            suites.iter().map(|&suite| Request { suite, golden: self.path(suite), imports });
        let files = self.imports.iter().map(|file| format!("--import={}", file.display()));
        let flags = flags.iter().map(|&flag| flag.to_owned()).chain(files);
        let status = run(python, "bless", flags, &Vec::from_iter(requests))?;
        match status.code() {
            Some(code) => Ok(code == 0),
            None => bail!("PyTorch crashed ({status}) on one of the cases"),
        }
    }
}

/// Where in a folder of goldens that of a suite is.
pub fn file_name(family: &str, module: &str) -> PathBuf {
    Path::new(family).join(format!("{module}.safetensors"))
}

/// Runs a module of the package, with `request` as JSON on its stdin. Its stdout goes to stderr.
pub fn run(
    mut python: Command,
    module: &str,
    arguments: impl IntoIterator<Item = String>,
    request: &impl Serialize,
) -> Result<ExitStatus> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("bless"))?;
    for (name, source) in PACKAGE {
        fs::write(folder.path().join(format!("bless/{name}.py")), source)?;
    }
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(&serde_json::to_vec(request)?)?;
    stdin.rewind()?;

    let inherited = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let inherited = std::env::split_paths(&inherited).filter(|it| !it.as_os_str().is_empty());
    python.env(
        "PYTHONPATH",
        std::env::join_paths([folder.path().to_owned()].into_iter().chain(inherited))?,
    );
    python.args(["-m", module]).args(arguments).stdin(stdin).stdout(std::io::stderr());
    python.status().with_context(|| format!("cannot run {}", python.get_program().display()))
}

/// What a golden says it was recorded for.
#[derive(Deserialize)]
struct Header {
    version: u32,
    schema: Option<String>,
    writes_back: bool,
    imports: Option<String>,
    cases: Vec<CaseHeader>,
}

#[derive(Deserialize)]
struct CaseHeader {
    text: String,
    is_rejected: bool,
}

impl Header {
    fn read(path: &Path) -> Option<Self> {
        let (_, tensors) = SafeTensors::read_metadata(&fs::read(path).ok()?).ok()?;
        serde_json::from_str(tensors.metadata().as_ref()?.get("qnnspec")?).ok()
    }

    fn describes(&self, suite: &Suite) -> bool {
        let cases = self.cases.iter().map(|case| (&case.text, case.is_rejected));
        (self.version, &self.schema, self.writes_back)
            == (GOLDEN_VERSION, &suite.schema, suite.writes_back)
            && cases.eq(suite.cases.iter().map(|case| (&case.text, case.rejects.is_some())))
    }
}
