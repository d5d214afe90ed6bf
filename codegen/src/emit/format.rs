//! Lays out generated Rust.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::process::{Child, Command, Stdio};

use itertools::Itertools;
use proc_macro2::TokenStream;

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

/// Each file's text by its path.
pub(crate) fn format(mut files: Vec<RustFile>) -> Result<BTreeMap<String, String>, Error> {
    const PROCESSES: usize = 4;

    files.sort_by(|a, b| a.path.cmp(&b.path));
    let shares =
        (0..PROCESSES).map(|first| files.iter().skip(first).step_by(PROCESSES).collect_vec());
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
    let mut rustfmt = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
    rustfmt.args(SETTINGS).args(["--config-path", no_config]);
    rustfmt.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}
