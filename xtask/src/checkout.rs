//! The files of a checkout, and the programs that run in it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use qnnspec_codegen::Suite;
use qnnspec_recorder::Goldens;
use walkdir::{DirEntry, WalkDir};

use crate::No;

pub const GOLDENS: &str = "tests/goldens";
pub const SNAPSHOTS: &str = "tests/snapshots";

pub fn golden_of(suite: &Suite) -> PathBuf {
    Path::new(GOLDENS).join(qnnspec_recorder::file_name(&suite.family, &suite.module))
}

pub struct Checkout {
    pub root: PathBuf,
}

impl Checkout {
    /// Asks at run time, because a build may have been copied from another checkout.
    pub fn current() -> Result<Self> {
        let manifest = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let root = Path::new(&manifest).parent().context("xtask/ has no parent folder")?;
        Ok(Self { root: root.to_owned() })
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn goldens(&self) -> Goldens {
        Goldens::new(self.path(GOLDENS))
    }

    /// The files under `folder`, sorted and relative to the root. Builds and caches are left out.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_cache = entry.path().join("CACHEDIR.TAG").exists();
            entry.depth() == 0 || !(is_cache || matches!(&*name, ".git" | "target" | "__pycache__"))
        };
        let entries = WalkDir::new(self.path(folder)).sort_by_file_name().into_iter();
        let files = entries.filter_entry(is_source).flatten().filter(|e| e.file_type().is_file());
        files.filter_map(|file| Some(file.path().strip_prefix(&self.root).ok()?.into())).collect()
    }

    /// Without the variables that describe xtask's own package. Build scripts watch some of them,
    /// and would run again each time that a build by hand followed one from here.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.root);
        command
    }
}

pub trait Run {
    /// Runs a check, whose failure means that the answer is no.
    fn passes(&mut self, what: &str) -> Result<()>;

    /// Runs a step that ought to work, and gives its stdout.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn passes(&mut self, what: &str) -> Result<()> {
        let status = self.status().with_context(|| cannot_run(self))?;
        ensure!(status.success(), No(format!("{what} failed")));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output().with_context(|| cannot_run(self))?;
        ensure!(output.status.success(), "`{}` ended with {}", line_of(self), output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

fn line_of(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
