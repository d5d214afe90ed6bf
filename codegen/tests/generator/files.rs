//! Writing generated files, and comparing them with those on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use qnnspec_codegen::Change::{Missing, Orphaned, Stale};
use walkdir::WalkDir;

use crate::folder::{ADD, Folder, MINE, OTHER_SOC, op_of};

fn contents(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn differences_are_found_and_repaired_and_other_files_stay() {
    let (files, out) = (Folder::new().generate(), tempfile::tempdir().unwrap());
    let (root, source) = (out.path(), out.path().join("generated/src"));
    files.write(root).unwrap();
    fs::write(source.join("mine.rs"), "// Written by hand.").unwrap();
    assert_eq!(files.compare(root).unwrap(), []);
    let written = contents(root);

    fs::rename(source.join("lib.rs"), source.join("old.rs")).unwrap();
    fs::write(source.join("socs.rs"), "edited").unwrap();
    let damaged = contents(root);
    let path = |name: &str| format!("generated/src/{name}.rs");
    let expected = [Missing(path("lib")), Stale(path("socs")), Orphaned(path("old"))];
    assert_eq!(files.compare(root).unwrap(), expected);
    assert!(contents(root) == damaged);
    assert_eq!(files.write(root).unwrap(), expected);
    assert!(contents(root) == written);
}

#[test]
fn deleting_specs_restores_the_output() {
    let (base, out) = (Folder::new().generate(), tempfile::tempdir().unwrap());
    base.write(out.path()).unwrap();
    let before = contents(out.path());
    let more = Folder::new()
        .with(MINE, op_of("qnn.Mul(self, self)"))
        .with("qnn/mul.yaml", ADD.replace("Add", "Mul"))
        .with("socs/sm2.yaml", OTHER_SOC);
    let changes = more.generate().write(out.path()).unwrap();
    assert!(changes.contains(&Missing("generated/src/aten/mine.rs".to_owned())));
    base.write(out.path()).unwrap();
    assert!(contents(out.path()) == before);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_changes_nothing() {
    let out = tempfile::tempdir().unwrap();
    Folder::new().generate().write(out.path()).unwrap();
    // The last file to be staged goes in this folder, which can be neither entered nor created.
    fs::remove_dir_all(out.path().join("macros")).unwrap();
    std::os::unix::fs::symlink("nowhere", out.path().join("macros")).unwrap();
    let before = contents(out.path());

    let error = Folder::new().with(MINE, op_of("self")).generate().write(out.path()).unwrap_err();
    assert!(error.to_string().starts_with("cannot write"), "{error}");
    assert!(contents(out.path()) == before);
}
