//! What the CPU reference does where the HTP gives nothing to compare with, and that a false claim
//! in a QNN op's spec is found.

use qnnspec_codegen::Specs;
use qnnspec_graph::Scalar;
use qnnspec_htp::WorkerCommand;
use qnnspec_tests::{HARNESS, path};
use qnnspec_trial::{Emulator, GraphSuite, Harness};

/// One file of a user's specs.
fn load(file: &str, text: &str) -> Specs {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(file);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
    let catalog = std::fs::read_to_string(path("../macros/catalog.yaml")).unwrap();
    Specs::load_beside(&catalog, folder.path()).unwrap_or_else(|mistakes| panic!("{mistakes}"))
}

fn results<const N: usize>(cases: [&str; N]) -> [Result<Vec<f64>, String>; N] {
    let form = format!("- {{ form: any, doc: none, rank: 1, cases: {cases:?} }}");
    let suite = load("forms/any.yaml", &form).other_suites().remove(0);
    std::array::from_fn(|at| {
        Ok(HARNESS.model(&suite.cases[at].program)?.outputs[0]
            .scalars()
            .map(Scalar::float)
            .collect())
    })
}

#[test]
fn integers_wrap_and_truncate() {
    let [sum, power] = results([
        "let x = tensor([100, -128]).to(i8); qnn.ElementWiseAdd(x, x)",
        "qnn.ElementWisePower(tensor([3, 2, -1, 0]), tensor([5, -1, -3, 0]))",
    ]);
    assert_eq!((sum.unwrap(), power.unwrap()), (vec![-56.0, 0.0], vec![243.0, 0.0, -1.0, 1.0]));
}

#[test]
fn empty_inputs_give_the_neutral_element() {
    let found = results([
        "qnn.ReduceProd(randn(2, 0), [1])",
        "qnn.MatMul(randn(2, 1, 0), randn(0, 2))",
        "qnn.Pad(randn(0), [[1, 1]], 3)",
    ]);
    assert_eq!(found.map(Result::unwrap), [vec![1.0; 2], vec![0.0; 4], vec![3.0; 2]]);
}

#[test]
fn a_transpose_spans_several_blocks() {
    let [input, found] =
        results(["qnn.Barrier(randn(33, 2, 70))", "qnn.Transpose(randn(33, 2, 70), [2, 1, 0])"])
            .map(Result::unwrap);
    let moved =
        itertools::iproduct!(0..70, 0..2, 0..33).map(|(k, j, i)| input[i * 140 + j * 70 + k]);
    assert_eq!(found, moved.collect::<Vec<_>>());
}

#[test]
fn bad_values_are_errors() {
    let [gather, divide] = results([
        "qnn.Gather(randn(3), tensor([3]), 0)",
        "qnn.ElementWiseDivide(tensor([4]), tensor([0]))",
    ]);
    assert_eq!(gather.unwrap_err(), "Gather: index 3 is out of range for an axis of size 3");
    assert_eq!(divide.unwrap_err(), "ElementWiseDivide: an integer is divided by zero");
}

/// The vendor's negation, under another name.
fn negation(meaning: &str, rest: &str) -> (Harness, GraphSuite) {
    let head = "op: Minus\nvendor_name: ElementWiseNeg\nlayout: elementwise\ninputs: { input: { rank: 1..=4 } }";
    let specs = load("qnn/minus.yaml", &format!("{head}\nmeaning: {meaning}\n{rest}"));
    let (suite, built_in) = (specs.other_suites().remove(0), qnnspec_generated::registry());
    let emulator = Emulator::new(WorkerCommand::standalone().unwrap_or(WorkerCommand::new("none")));
    (Harness::new(specs.add_to(built_in.clone(), &built_in), path("goldens"), emulator), suite)
}

#[test]
fn a_fallback_must_be_reached_and_right() {
    let tried = |rest: &str| {
        let (harness, suite) = negation("0 - input", &format!("fallback: [{{ decompose: {rest}"));
        harness.graphs_on_cpu(&suite)
    };
    tried("input * -1 }]\ncases: [randn(4)]").unwrap();
    assert!(tried("input * -2 }]\ncases: [randn(4)]").unwrap_err().contains("dB against"));
    assert!(tried("input * -1 }]").unwrap_err().contains("takes fallback 1"));
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn a_false_row_or_a_wrong_meaning_fails() {
    let tried = |meaning, row| {
        let (harness, suite) = negation(meaning, &format!("support: [{{ input: {row} }}]"));
        harness.graphs_on_htp(&suite)
    };
    tried("0 - input", "float").unwrap();
    assert!(tried("0 - input", "i32").unwrap_err().contains("as [i32, i32]"));
    assert!(tried("1 - input", "float").unwrap_err().contains("dB against"));
}
