//! From files to plain structs in which every scalar is text with a place.
//!
//! serde keeps no positions, stops at the first mistake, and reads `2.20` as a number. So a file
//! is first read into an [`outline`] and checked against the JSON Schema of its struct, which
//! reports every misplaced key. serde then gets only what conforms.

mod catalog;
mod conform;
mod outline;
pub(crate) mod raw;

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_yaml::Value;
use walkdir::WalkDir;

pub(crate) use self::raw::Text;
use crate::Diagnostics;

/// What the path of a built-in spec starts with.
pub(crate) const BUILT_IN: &str = "<built in>/";
/// The keys that only test a spec.
const TESTS: [&str; 2] = ["cases", "samples"];
const MAX_FILE_BYTES: u64 = 1 << 20;
const LAYOUT: &str = "specs are `ops/<family>/<name>.yaml`, `qnn/<name>.yaml`, `socs/<name>.yaml`, \
                      `rewrites/<name>.yaml`, `faults/<name>.yaml`, `forms/<name>.yaml`, \
                      `archs.yaml`, `executorch.yaml`, `limits.yaml` and `helpers.yaml`";

/// Where a spec is.
#[derive(Debug, Clone)]
pub(crate) struct Home {
    /// `specs/…` in generated code, wherever the folder really is.
    pub path: String,
    /// The module that holds what is local to its file.
    pub module: String,
    /// It is a `helpers.yaml`, whose definitions are for every spec.
    pub is_shared: bool,
    /// The folder of an op, and empty for other specs.
    pub family: String,
    /// It comes from the catalog: specs may use it, and nothing is generated for it.
    pub is_built_in: bool,
}

/// The unchecked contents of a folder of specs.
#[derive(Default)]
pub(crate) struct Loaded {
    pub ops: Vec<(Home, raw::Op)>,
    pub qnn_ops: Vec<(Home, raw::QnnOp)>,
    pub helpers: Vec<(Home, raw::Helper)>,
    pub records: Vec<(Home, raw::Record)>,
    pub modes: Vec<(Home, raw::Modes)>,
    pub rewrites: Vec<(Home, raw::Rewrite)>,
    pub forms: Vec<(Home, raw::Form)>,
    pub faults: Vec<(Home, raw::Fault)>,
    pub socs: Vec<(Home, raw::Soc)>,
    pub archs: Vec<(Home, raw::Arch)>,
    pub executorch: Vec<(Home, raw::ExecuTorch)>,
    pub limits: Vec<(Home, raw::Limit)>,
    pub twins: raw::Map<raw::Twins>,
    /// What other specs can refer to, by path, without comments or cases.
    pub catalog: BTreeMap<String, Value>,
    pub files: Vec<PathBuf>,
}

/// Reads specs of every kind.
pub(crate) struct Loader<'a> {
    loaded: Loaded,
    schemas: BTreeMap<&'static str, Schema>,
    report: &'a mut Diagnostics,
    /// What stands for the folder in the path of each spec.
    pub root: String,
    /// Text that an editor has not saved yet, by the path of its file.
    pub unsaved: HashMap<PathBuf, String>,
}

impl<'a> Loader<'a> {
    pub fn new(report: &'a mut Diagnostics) -> Self {
        let (loaded, schemas, unsaved) = Default::default();
        Self { loaded, schemas, report, root: "specs".to_owned(), unsaved }
    }

    pub fn finish(self) -> Loaded {
        self.loaded
    }

    pub fn folder(&mut self, dir: &Path) {
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mistakes = self.report.count();
        for entry in WalkDir::new(dir)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
        {
            match entry {
                Ok(entry) if entry.depth() > 0 && is_yaml(entry.path()) => {
                    self.file(dir, entry.path())
                }
                Ok(_) => {}
                Err(error) => {
                    self.report.error(None, format!("cannot read the specs: {error}"));
                }
            }
        }
        for path in self.unsaved.keys().filter(|path| path.starts_with(dir)).cloned().sorted() {
            self.file(dir, &path);
        }
        if self.loaded.files.is_empty() && self.report.count() == mistakes {
            self.report
                .error(None, format!("{} is not a folder of specs", dir.display()))
                .note(LAYOUT);
        }
    }

    /// Adds the built-in specs, from what `macros/catalog.yaml` holds.
    pub fn catalog(&mut self, catalog: &str) {
        let files: BTreeMap<String, Value> =
            serde_yaml::from_str(catalog).expect("regen wrote the catalog");
        for (path, contents) in files {
            let text = serde_yaml::to_string(&contents).expect("it was read from YAML");
            self.spec(&path, &format!("{BUILT_IN}{path}"), &text, true);
        }
    }

    fn file(&mut self, dir: &Path, path: &Path) {
        self.loaded.files.push(path.to_owned());
        let relative = path
            .strip_prefix(dir)
            .unwrap_or(path)
            .iter()
            .map(|part| part.to_string_lossy())
            .join("/");
        let text = match self.unsaved.remove(path) {
            Some(text) => limited(path, Ok(text), self.report),
            None => read(path, self.report),
        };
        if let Some(text) = text {
            self.spec(&relative, &path.display().to_string(), &text, false);
        }
    }

    fn spec(&mut self, relative: &str, shown_path: &str, text: &str, is_built_in: bool) {
        let stem = relative.rsplit_once('.').map_or(relative, |(stem, _)| stem);
        let parts = stem.split('/').collect_vec();
        let family = if let ["ops", family, _] = parts[..] { family } else { "" };
        let home = Home {
            path: format!("{}/{relative}", if is_built_in { "specs" } else { &self.root }),
            module: crate::names::module(stem.trim_start_matches("ops/")),
            is_shared: parts.last() == Some(&"helpers"),
            family: family.to_owned(),
            is_built_in,
        };
        let Some(mut node) = outline::read(shown_path, text, self.report) else { return };
        if !is_built_in {
            let entry = catalog::entry(&parts, node.without_keys(&TESTS));
            self.loaded.catalog.extend(entry.map(|it| (relative.to_owned(), it)));
        }
        match parts[..] {
            [.., "helpers"] | ["ops", _, _] | ["rewrites" | "forms", _] => {
                self.definitions(&home, &mut node)
            }
            ["qnn" | "faults", _] => {
                if let Some(mut listed) = node.take_key("helpers") {
                    self.definitions(&home, &mut listed);
                    self.list(&home, &listed, |loaded| &mut loaded.helpers);
                }
            }
            _ => {}
        }
        match parts[..] {
            [.., "helpers"] => self.list(&home, &node, |loaded| &mut loaded.helpers),
            ["ops", _, _] => self.list(&home, &node, |loaded| &mut loaded.ops),
            ["archs"] => self.list(&home, &node, |loaded| &mut loaded.archs),
            ["executorch"] => self.list(&home, &node, |loaded| &mut loaded.executorch),
            ["limits"] => self.list(&home, &node, |loaded| &mut loaded.limits),
            ["rewrites", _] => self.list(&home, &node, |loaded| &mut loaded.rewrites),
            ["forms", _] => self.list(&home, &node, |loaded| &mut loaded.forms),
            ["faults", _] => self.single(home, &node, text, |loaded| &mut loaded.faults),
            ["qnn", _] => self.single(home, &node, text, |loaded| &mut loaded.qnn_ops),
            ["socs", _] => self.single(home, &node, text, |loaded| &mut loaded.socs),
            ["twins"] => self.loaded.twins = self.conform(&node).unwrap_or_default(),
            _ => {
                self.report.mark_unread(text);
                self.report
                    .error(node.span.first_byte(), "no kind of spec belongs in this place")
                    .help(LAYOUT);
            }
        }
    }

    /// Takes the functions, the records and the modes out of a list.
    fn definitions(&mut self, home: &Home, node: &mut outline::Node) {
        let [helpers, records, modes] =
            ["fn", "record", "modes"].map(|key| node.take_items_with(key));
        self.list(home, &helpers, |loaded| &mut loaded.helpers);
        self.list(home, &records, |loaded| &mut loaded.records);
        self.list(home, &modes, |loaded| &mut loaded.modes);
    }

    fn list<T: Spec>(
        &mut self,
        home: &Home,
        node: &outline::Node,
        into: fn(&mut Loaded) -> &mut Vec<(Home, T)>,
    ) {
        let mistakes = self.report.count();
        let specs: Vec<T> = self.conform(node).unwrap_or_default();
        if self.report.count() > mistakes && specs.len() < node.item_count() {
            self.report.mark_unread(
                &serde_yaml::to_string(&node.without_keys(&TESTS)).unwrap_or_default(),
            );
        }
        into(&mut self.loaded).extend(specs.into_iter().map(|spec| (home.clone(), spec)));
    }

    fn single<T: Spec>(
        &mut self,
        home: Home,
        node: &outline::Node,
        text: &str,
        into: fn(&mut Loaded) -> &mut Vec<(Home, T)>,
    ) {
        match self.conform(node) {
            Some(spec) => into(&mut self.loaded).push((home, spec)),
            None => self.report.mark_unread(text),
        }
    }

    fn conform<T: Spec>(&mut self, node: &outline::Node) -> Option<T> {
        let schema =
            self.schemas.entry(std::any::type_name::<T>()).or_insert_with(json_schema::<T>);
        conform::to_struct(node, schema, self.report)
    }
}

/// The struct of a kind of file.
pub(crate) trait Spec: DeserializeOwned + JsonSchema {}

impl<T: DeserializeOwned + JsonSchema> Spec for T {}

/// Reads one file that stands outside a folder of specs.
pub(crate) fn lone_file<T: Spec>(path: &Path, report: &mut Diagnostics) -> Option<T> {
    let node = outline::read(&path.display().to_string(), &read(path, report)?, report)?;
    conform::to_struct(&node, &json_schema::<T>(), report)
}

pub(crate) fn json_schema<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>()
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["yaml", "yml"].iter().any(|own| extension.eq_ignore_ascii_case(own))
    })
}

fn read(path: &Path, report: &mut Diagnostics) -> Option<String> {
    let text = File::open(path).and_then(|file| io::read_to_string(file.take(MAX_FILE_BYTES + 1)));
    limited(path, text, report)
}

fn limited(path: &Path, text: io::Result<String>, report: &mut Diagnostics) -> Option<String> {
    let cause = match text {
        Ok(text) if text.len() as u64 <= MAX_FILE_BYTES => return Some(text),
        Ok(_) => "it is larger than 1 MiB".to_owned(),
        Err(error) => error.to_string(),
    };
    report
        .error(None, format!("cannot read {}: {cause}", path.display()))
        .note("a spec is UTF-8 text of at most 1 MiB");
    None
}
