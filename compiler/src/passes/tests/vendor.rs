//! The ends of a graph, on the vendor's emulator.

use qnnspec_graph::vocab::DType::{Bool, F16, F32, I32, I64, U8};
use qnnspec_htp::{Options, WorkerCommand, sdk};

use super::*;
use crate::device::{Device, decode_outputs, encode_inputs};

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn every_kind_of_input_and_output_keeps_its_place_and_dtype() {
    let mut worker = sdk::find(&WorkerCommand::standalone().unwrap(), None, None).unwrap();
    let shapes: [&[i64]; 3] = [&[], &[2, 3], &[2, 1, 2, 1, 2, 3]];
    for (dtype, shape) in itertools::iproduct!([F32, F16, I64, I32, U8, Bool], shapes) {
        let mut draft = draft(|b| {
            let (_unused, y) = (input(b, dtype, &[2]), input(b, dtype, shape));
            let doubled = op(b, "ElementWiseAdd", &[&y, &y]);
            let constant = b.full(shape, Scalar::Int(1), dtype).unwrap();
            vec![constant, doubled, y, weight(b, &[0]), doubled]
        });
        let mut expected = results(&draft.builder.graph());
        expected.retain(|(_, elements)| !elements.is_empty());
        legalize(&mut draft);
        let graph = draft.builder.finish();
        assert!(judge::run(&graph, TARGET).is_empty(), "{dtype} {shape:?}");

        let device = Device::new(&graph, &Default::default()).unwrap();
        let inputs = graph.inputs.iter().enumerate();
        let inputs = encode_inputs(
            &graph,
            &Vec::from_iter(inputs.map(|(at, &it)| sample(&graph[it].ty, at))),
        );
        let options = Options::new(69).fp16(true);
        let executed = worker.run(&device.graph, &device.weights, &options, &[inputs]);
        let mut executed = executed.unwrap_or_else(|error| panic!("{dtype} {shape:?}: {error}"));
        let outputs = decode_outputs(&graph, executed.outputs.remove(0));
        let outputs = outputs.into_iter().filter(|output| output.ty().numel() > 0);
        // The emulator's floats can be one `f32` step away from their fp16 values.
        let outputs = outputs.map(|it| if dtype == F32 { it.cast(F16).cast(F32) } else { it });
        let found: Vec<_> = outputs.map(|it| (it.dtype(), it.scalars().collect())).collect();
        assert_eq!(found, expected, "{dtype} {shape:?}");
    }
}
