//! `regen`, `lint` and `diff`.

use std::fs;
use std::path::Path;

use crate::harness::{Folder, specs};

const NEW_SOC: &str = "name: X1\nsoc_model: 999\nhtp_arch: V81\nfp16: true\n";

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

fn with_specs() -> Folder {
    let folder = Folder::new();
    copy(&specs(), &folder.path("specs"));
    folder
}

#[test]
fn regen_check_fails_on_a_difference_and_writes_nothing() {
    let (folder, regen) = (with_specs(), "regen --specs specs --out out");
    folder.expect(0, regen).prints("generated/");
    assert_eq!(folder.expect(0, &format!("{regen} --check")).stdout, "");
    folder.write("specs/socs/x1.yaml", NEW_SOC);
    let stale = || folder.expect(1, &format!("{regen} --check")).stdout;
    assert_eq!(stale(), stale());
}

#[test]
fn a_mistake_in_a_spec_is_status_2_with_its_place() {
    let folder = with_specs();
    folder.expect(0, "lint");
    folder.write("specs/socs/x1.yaml", NEW_SOC.replace("V81", "V82"));
    folder.expect(2, "lint").complains("specs/socs/x1.yaml:3:11");
    folder.expect(2, "regen --specs specs --out out").complains("specs/socs/x1.yaml:3:11");
    assert!(!folder.path("out").exists());
    folder.expect(2, "lint --specs absent").complains("absent");
}

#[test]
fn diff_names_what_was_gained() {
    let folder = with_specs();
    copy(&specs(), &folder.path("new"));
    folder.write("new/socs/x1.yaml", NEW_SOC);
    folder.expect(0, "diff specs new").prints("X1");
}
