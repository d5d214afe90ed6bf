use std::process::Command;

/// Runs the binary, checks its exit status, and gives all that it printed.
fn run(status: i32, args: &str) -> String {
    let binary = env!("CARGO_BIN_EXE_private-specs");
    let output = Command::new(binary).args(args.split(' ')).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{printed}");
    printed
}

#[test]
fn the_private_op_stands_beside_the_built_in_ones() {
    let ops = run(0, "ops --soc FALCON");
    assert!(ops.contains("myops.swish.default") && ops.contains("aten.mul.Tensor"), "{ops}");

    let swish = run(0, "explain myops::swish");
    assert!(swish.contains("specs/ops/myops/swish.yaml") && swish.contains("Sigmoid"), "{swish}");
}

#[test]
fn the_private_soc_has_its_own_minimum_sdk() {
    assert!(run(1, "check --soc prototype --sdk 2.39").contains("needs SDK 2.40"));
    run(0, "check --soc prototype --sdk 2.40");
}
