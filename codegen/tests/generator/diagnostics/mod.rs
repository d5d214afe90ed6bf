//! Each diagnostic has a broken spec here, and a snapshot shows all that is reported of it.

mod definitions;
mod expressions;
mod faults;
mod ops;
mod qnn;
mod socs;
mod yaml;

use itertools::Itertools;

use crate::folder::Folder;

/// What is reported of each text, when it alone is added to the base specs at `path`.
#[track_caller]
fn check(path: &str, texts: &[impl AsRef<str>]) -> String {
    let each = |text: &str| match Folder::new().with(path, text).load() {
        Ok(_) => panic!("this has no mistakes:\n{text}"),
        Err(mistakes) => mistakes,
    };
    texts.iter().map(|text| each(text.as_ref())).join("\n\n────────\n")
}
