//! The Python environment, which is made on first use and shared by all checkouts.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use anyhow::{Context, Result};

use crate::checkout::{Checkout, Run};
use crate::console;

const FOLDER: &str = "tests/python";

#[derive(Clone, Copy)]
pub enum Needs {
    Bless,
    Tests,
    Bench,
}

impl Needs {
    fn requirement_files(self) -> &'static [&'static str] {
        match self {
            Self::Bless => &["requirements-bless.txt"],
            Self::Tests => &["requirements-bless.txt", "requirements-test.txt"],
            Self::Bench => {
                &["requirements-bless.txt", "requirements-test.txt", "requirements-bench.txt"]
            }
        }
    }
}

pub struct Python(PathBuf);

impl Python {
    pub fn with(checkout: &Checkout, needs: Needs) -> Result<Self> {
        if let Some(own) = variable("QNNSPEC_PYTHON") {
            // A bare name is looked up on the PATH, and a path must outlast a change of folder.
            let is_path = own.components().count() > 1;
            return Ok(Self(if is_path { std::path::absolute(own)? } else { own }));
        }
        let home = cache()?.join("python");
        install(checkout, &home, needs).with_context(|| {
            let home = home.display();
            format!("cannot set up Python in {home} (QNNSPEC_PYTHON can name your own)")
        })
    }

    /// `python -m name`, in the folder of the Python tier.
    pub fn module(&self, checkout: &Checkout, name: &str) -> Command {
        let mut command = self.command(checkout);
        command.current_dir(checkout.path(FOLDER)).args(["-m", name]);
        command.env(
            "PYTHONPATH",
            env::join_paths(["python", "recorder/python"].map(|it| checkout.path(it)))
                .unwrap_or_default(),
        );
        command
    }

    /// At the root of the checkout.
    pub fn command(&self, checkout: &Checkout) -> Command {
        let mut command = checkout.command(&self.0);
        // Without its cached bytecode, PyTorch takes three times as long to import.
        command.env_remove("PYTHONDONTWRITEBYTECODE");
        command
    }
}

/// The environment keeps a copy of each requirements file, written once its packages are in.
fn install(checkout: &Checkout, home: &Path, needs: Needs) -> Result<Python> {
    fs::create_dir_all(home)?;
    let lock = File::create(home.join(".lock"))?;
    if lock.try_lock().is_err() {
        console::status("Waiting", "for another install of Python packages");
        lock.lock()?;
    }
    let venv = home.join("venv");
    let python = venv.join("bin/python");
    for name in needs.requirement_files() {
        let wanted = checkout.path(FOLDER).join(name);
        if python.exists() && fs::read(venv.join(name)).ok() == Some(fs::read(&wanted)?) {
            continue;
        }
        console::status("Installing", format_args!("{FOLDER}/{name} into {}", venv.display()));
        let uv = uv(home)?;
        if !python.exists() {
            Command::new(&uv).args(["venv", "--clear", "--python", ">=3.11"]).arg(&venv).read()?;
        }
        let mut pip = Command::new(&uv);
        pip.args(["pip", "install", "--python"]).arg(&python).arg("-r").arg(&wanted).read()?;
        fs::copy(&wanted, venv.join(name))?;
    }
    Ok(Python(python))
}

/// The user's `uv`, or else one that pip fetches. It installs PyTorch many times faster than pip.
fn uv(home: &Path) -> Result<PathBuf> {
    let own = home.join("uv/bin/uv");
    let works = |uv: &PathBuf| Command::new(uv).arg("--version").output().is_ok();
    if let Some(found) = iter::once("uv".into()).chain([own.clone()]).find(works) {
        return Ok(found);
    }
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--quiet", "--upgrade", "uv", "--target"]);
    pip.arg(home.join("uv")).env("PIP_ROOT_USER_ACTION", "ignore").read()?;
    Ok(own)
}

/// The folder that also holds the SDKs.
fn cache() -> Result<PathBuf> {
    let caches = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = variable("QNNSPEC_HOME").or_else(|| Some(caches()?.join("qnnspec")));
    Ok(std::path::absolute(folder.context("set QNNSPEC_HOME: this user has no home folder")?)?)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
