//! Lays out generated Rust.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use itertools::{Either, Itertools};
use proc_macro2::TokenStream;

use super::cache;
use crate::Error;
use crate::files::HEADER;

/// rustfmt takes longer to start than to format a file, so each process gets many, joined by this.
const SEPARATOR: &str = "\n// ---- next file ----\n";
/// The same as `rustfmt.toml`, which an installed binary does not have.
const SETTINGS: [&str; 4] =
    ["--edition", "2024", "--config", "use_small_heuristics=Max,newline_style=Unix"];

pub(crate) struct RustFile {
    path: String,
    /// The doc comment and any inner attribute, which rustfmt cannot take amid other files.
    preamble: String,
    /// Blank lines go between these.
    items: Vec<TokenStream>,
}

impl RustFile {
    pub fn new(module: &str, about: &str, items: Vec<TokenStream>) -> Self {
        Self { path: format!("generated/src/{module}.rs"), preamble: format!("//! {about}"), items }
    }

    pub fn with_attribute(self, attribute: &str) -> Self {
        Self { preamble: format!("{}\n\n{attribute}", self.preamble), ..self }
    }

    /// rustfmt leaves an expression alone if a literal in it is too long, so it gets tidy input.
    fn draft(&self) -> String {
        let parsed =
            |item: &TokenStream| syn::parse2(item.clone()).expect("emitters write valid Rust");
        self.items.iter().map(|item| prettyplease::unparse(&parsed(item))).join("\n")
    }
}

/// Each file's text by its path. `cache` is a file in which to keep them for the next run.
pub(crate) fn format(
    files: &[RustFile],
    cache: Option<&Path>,
) -> Result<BTreeMap<String, String>, Error> {
    let Some(cache) = cache else { return format_anew(files.iter().collect()) };
    let version = rustfmt().arg("--version").output();
    let version = version.map_err(|error| Error::Rustfmt(error.to_string()))?.stdout;
    let key = |file: &RustFile| {
        let items = file.items.iter().map(TokenStream::to_string).collect_vec();
        let made_from = (&version, SETTINGS, HEADER, &file.preamble, items);
        BuildHasherDefault::<DefaultHasher>::new().hash_one(made_from)
    };
    let (keys, known) = (files.iter().map(key).collect_vec(), cache::read(cache));
    let (mut texts, changed): (BTreeMap<_, _>, Vec<_>) =
        files.iter().zip(&keys).partition_map(|(file, key)| match known.get(key) {
            Some(text) => Either::Left((file.path.clone(), text.clone())),
            None => Either::Right(file),
        });
    if !changed.is_empty() {
        texts.extend(format_anew(changed)?);
        let current = keys.into_iter().zip(files.iter().map(|file| texts[&file.path].clone()));
        // Without it the next run is slower, and no more.
        let _ = cache::write(cache, &current.collect());
    }
    Ok(texts)
}

fn format_anew(mut files: Vec<&RustFile>) -> Result<BTreeMap<String, String>, Error> {
    const PROCESSES: usize = 4;

    files.sort_by(|a, b| a.path.cmp(&b.path));
    let shares = (0..PROCESSES.min(files.len()))
        .map(|first| files.iter().copied().skip(first).step_by(PROCESSES).collect_vec());
    let running: Vec<_> = shares.map(|share| (start(&share), share)).collect();
    let mut formatted = BTreeMap::new();
    for (process, share) in running {
        let output = process
            .and_then(Child::wait_with_output)
            .map_err(|error| Error::Rustfmt(error.to_string()))?;
        if !output.status.success() {
            return Err(Error::Rustfmt(String::from_utf8_lossy(&output.stderr).into_owned()));
        }
        let joined = format!("\n{}\n", String::from_utf8_lossy(&output.stdout));
        let bodies = joined.split(SEPARATOR.trim_end()).map(str::trim);
        for (file, body) in share.into_iter().zip(bodies) {
            let text = format!("// {HEADER}\n\n{}\n\n{body}", file.preamble);
            formatted.insert(file.path.clone(), format!("{}\n", text.trim_end()));
        }
    }
    Ok(formatted)
}

fn start(files: &[&RustFile]) -> std::io::Result<Child> {
    let mut input = tempfile::tempfile()?;
    // The blank lines keep rustfmt from sorting one file's imports with the next one's.
    input.write_all(
        files.iter().map(|file| file.draft()).join(&format!("\n{SEPARATOR}\n")).as_bytes(),
    )?;
    input.rewind()?;
    let no_config = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let mut rustfmt = rustfmt();
    rustfmt.args(SETTINGS).args(["--config-path", no_config]);
    rustfmt.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

fn rustfmt() -> Command {
    Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()))
}
