//! `regen`, `lint` and `diff`.

use crate::harness::{Folder, copy, specs};

const NEW_SOC: &str = "name: X1\nsoc_model: 999\nhtp_arch: V81\nfp16: true\n";

#[test]
fn regen_check_fails_on_a_difference_and_writes_nothing() {
    let (folder, regen) = (Folder::with_specs(), "regen --specs specs --out out");
    folder.expect(0, regen).prints("generated/");
    assert_eq!(folder.expect(0, &format!("{regen} --check")).stdout, "");
    folder.write("specs/socs/x1.yaml", NEW_SOC);
    let stale = || folder.expect(1, &format!("{regen} --check")).stdout;
    assert_eq!(stale(), stale());
}

#[test]
fn a_mistake_in_a_spec_is_status_2_with_its_place() {
    let folder = Folder::with_specs();
    folder.expect(0, "lint");
    folder.write("specs/socs/x1.yaml", NEW_SOC.replace("V81", "V82"));
    folder.expect(2, "lint").complains("specs/socs/x1.yaml:3:11");
    folder.expect(2, "regen --specs specs --out out").complains("specs/socs/x1.yaml:3:11");
    assert!(!folder.path("out").exists());
    folder.expect(2, "lint --specs absent").complains("absent");
}

#[test]
fn diff_names_what_was_gained() {
    let folder = Folder::with_specs();
    copy(&specs(), &folder.path("new"));
    folder.write("new/socs/x1.yaml", NEW_SOC);
    folder.expect(0, "diff specs new").prints("X1");
}

#[test]
fn two_branches_that_each_add_an_op_merge_into_current_files() {
    let (folder, regen) = (Folder::with_specs(), "regen --specs specs --out .");
    let git = |words: &str| {
        let mut git = std::process::Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ]);
        let done = git.args(words.split(' ')).current_dir(folder.path("")).output().unwrap();
        assert!(done.status.success(), "git {words}: {}", String::from_utf8_lossy(&done.stdout));
    };
    let commit = || {
        folder.expect(0, regen);
        git("add --all");
        git("commit --message=specs");
    };
    git("init --initial-branch=main");
    commit();
    for (branch, op) in [("first", "digamma"), ("second", "lgamma")] {
        git(&format!("checkout -b {branch} main"));
        let rest = "rules: [decompose: qnn.Relu(self)], cases: [randn(3)]";
        folder.write(
            &format!("specs/ops/math/{op}.yaml"),
            format!("- {{ op: 'aten::{op}(Tensor self) -> Tensor', {rest} }}"),
        );
        commit();
    }
    git("merge first --message=merge");
    folder.expect(0, &format!("{regen} --check"));
}
