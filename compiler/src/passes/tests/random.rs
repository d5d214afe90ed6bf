//! Each pass keeps the results of random graphs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qnnspec_graph::vocab::DType::{Bool, F32, I32, I64};

use super::*;
use crate::axes::Perm;

/// Which op to add, on which earlier tensors, and the numbers that its params are made from.
type Step = (u8, [usize; 2], [usize; 7]);

fn build(b: &Builder, shape: &[i64], steps: &[Step]) -> Vec<Tensor> {
    let mut tensors = vec![input(b, F32, shape), input(b, F32, shape)];
    for &(kind, ages, numbers) in steps {
        let [x, y] = ages.map(|age| tensors[tensors.len() - 1 - age % tensors.len()]);
        tensors.extend(step(b, kind, x, y, numbers).filter(|&new| b.numel(new) < 5000));
    }
    vec![tensors[tensors.len() / 2], tensors[tensors.len() - 1]]
}

/// `None` if the op does not suit the tensors.
fn step(b: &Builder, kind: u8, x: Tensor, y: Tensor, numbers: [usize; 7]) -> Option<Tensor> {
    let (shape, rank) = (b.shape(x), b.rank(x) as usize);
    let axis = numbers[0] % rank.max(1);
    let list = |name, list: &[i64]| try_op(b, name, &[&x, &list]);
    let like_x = |other: Tensor| op(b, "Cast", &[&other, &b.dtype(x)]);
    let per_axis = |item: &dyn Fn(usize, i64) -> i64| {
        b.list(numbers.iter().zip(shape).map(|(&number, &size)| item(number, size)))
    };
    match kind {
        0..4 => {
            list("Transpose", b.list(Perm::sorting(&numbers[..rank]).0.iter().map(|&it| it as i64)))
        }
        4 => list(
            "Reshape",
            &[&shape[..axis], &[shape[axis..].iter().take(2).product()], shape.get(axis + 2..)?]
                .concat(),
        ),
        5 if rank < 7 => list("Reshape", &[&shape[..axis], &[1], &shape[axis..]].concat()),
        6 => try_op(b, "ElementWiseAdd", &[&x, &like_x(y)]),
        7 => {
            let broadcast = per_axis(&|number, size| if number % 2 == 0 { 1 } else { size });
            try_op(b, "ElementWiseMaximum", &[&x, &like_x(weight(b, &broadcast[axis..]))])
        }
        8 => try_op(b, "Cast", &[&x, &[F32, I32, I64, Bool][numbers[1] % 4]]),
        9 => list("ReduceMax", b.list((0..rank as i64).filter(|&at| numbers[at as usize] < 20))),
        10 => try_op(b, "Concat", &[&[x, like_x(y)].as_slice(), &(axis as i64)]),
        11 => {
            let starts = per_axis(&|number, size| (number % 5 == 0 && size > 1).into());
            let ranges = starts.iter().zip(shape).map(|(&start, &end)| b.list([start, end, 1]));
            try_op(b, "StridedSlice", &[&x, &b.list(ranges)])
        }
        12 => list("Tile", per_axis(&|number, _| 1 + i64::from(number % 5 == 0))),
        _ => try_op(b, "ElementWiseSelect", &[&op(b, "Cast", &[&y, &Bool]), &x, &like_x(y)]),
    }
}

/// The transposes that move data.
fn transposes_in(graph: &Graph) -> usize {
    let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
    let moves_data = |node: &&qnnspec_graph::qnn::Node| {
        let perm = node.params[0].numbers().iter().map(|axis| axis.int() as usize).collect();
        Perm(perm).moves_data(&graph[node.inputs[0].tensors()[0]].ty.shape)
    };
    nodes.filter(|node| node.op.name == "Transpose").filter(moves_data).count()
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = (0..14_u8, prop::array::uniform(0..3_usize), prop::array::uniform(0..60_usize));
    prop::collection::vec(step, 1..16)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn optimizing_keeps_results_and_adds_no_transpose(
        shape in prop::collection::vec(1..4_i64, 0..6),
        steps in steps(),
    ) {
        let mut draft = draft(|b| build(b, &shape, &steps));
        let expected = results(&draft.builder.graph());
        let mut counts = Vec::new();
        for pass in [simplify::merge, transposes::run, simplify::run] {
            pass(&mut draft);
            prop_assert_eq!(&results(&draft.builder.graph()), &expected);
            counts.push(transposes_in(&draft.builder.graph()));
        }
        prop_assert!(counts[1] <= counts[0], "{counts:?}");
    }

    #[test]
    fn legalizing_keeps_results_and_leaves_only_high_ranks(
        shape in prop::collection::vec(1..4_i64, 0..8),
        steps in steps(),
    ) {
        let mut draft = draft(|b| build(b, &shape, &steps));
        let expected = results(&draft.builder.graph());
        let rank = draft.builder.graph().values.iter().map(|value| value.ty.rank()).max();
        legalize(&mut draft);
        let graph = draft.builder.finish();
        prop_assert_eq!(results(&graph), expected);
        for finding in judge::run(&graph, TARGET) {
            prop_assert!(rank > Some(4) && finding.error.message.contains("rank"), "{}", finding.error);
        }
    }
}
