use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use qnnspec_graph::Scalar;

use super::*;

fn array(dtype: DType, shape: &[usize], numbers: &[i64]) -> Array {
    let ty = TensorType { dtype, shape: shape.to_vec() };
    Array::from_scalars(ty, numbers.iter().copied().map(Scalar::Int))
}

/// A model that takes and gives tensors like these, under the names that outputs get.
fn model_of(arrays: &[Array]) -> aten::Graph {
    let mut model = aten::Graph::default();
    for (at, array) in arrays.iter().enumerate() {
        let id = model.add_value(aten::Value::new(format!("output_{at}"), array.ty().clone()));
        model.inputs.push(id);
        model.outputs.push(id);
    }
    model
}

fn encode(name: &str, arrays: &[Array]) -> Result<Vec<u8>, FileError> {
    OutputEncoder::new(Path::new(name), &model_of(arrays))?.encode(arrays)
}

fn read(name: &str, bytes: &[u8], like: &[Array]) -> Result<Vec<Array>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    read_inputs(&path, &model_of(like)).map_err(|error| {
        assert_eq!(error.path, path);
        error.cause.to_string()
    })
}

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    let length = (header.len() as u16 + 1).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), b"\n", data].concat()
}

#[test]
fn every_dtype_and_rank_survives_every_format() {
    for &dtype in DType::ALL {
        let arrays = [
            array(dtype, &[2, 3], &[0, 1, -2, 3, 100, -100]),
            array(dtype, &[], &[7]),
            array(dtype, &[0, 2], &[]),
        ];
        for (name, arrays) in [
            ("a.safetensors", &arrays[..]),
            ("a é.NPZ", &arrays),
            ("a.npy", &arrays[..1]),
            ("a.npy", &arrays[1..2]),
        ] {
            match encode(name, arrays) {
                Ok(bytes) => assert_eq!(read(name, &bytes, arrays).unwrap(), arrays, "{name}"),
                Err(error) => assert_eq!(
                    (dtype, error.to_string()),
                    (DType::BF16, format!("{name}: NumPy has no bf16; use .safetensors"))
                ),
            }
        }
    }
}

#[test]
fn a_safetensors_file_is_read_whole_by_name() {
    let (a, b) = (array(DType::I16, &[2], &[-1, 2]), array(DType::BF16, &[], &[3]));
    let bytes = to_safetensors([("a", &a), ("b", &b)]).unwrap();
    assert_eq!(from_safetensors(&bytes).unwrap(), [("a".into(), a), ("b".into(), b)].into());
}

#[test]
fn fortran_order_and_big_endian_are_read() {
    let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }";
    let bytes = npy(header, &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0]);
    let expected = [array(DType::I64, &[2, 3], &[1, 2, 3, 4, 5, 256])];
    assert_eq!(read("a.npy", &bytes, &expected).unwrap(), expected);
}

#[test]
fn dtypes_convert_only_within_their_kind() {
    let convert = |from, to, number| {
        let bytes = encode("a.npz", &[array(from, &[], &[number])]).unwrap();
        let wanted = [array(to, &[], &[number])];
        read("a.npz", &bytes, &wanted).map(|arrays| assert_eq!(arrays, wanted))
    };
    assert_eq!(convert(DType::F64, DType::F16, 3), Ok(()));
    assert_eq!(convert(DType::I64, DType::Bool, 1), Ok(()));
    assert_eq!(
        convert(DType::I64, DType::I8, 128).unwrap_err(),
        "tensor `output_0` is i64 and holds 128, but the model takes i8[]"
    );
    assert_eq!(
        convert(DType::U8, DType::F32, 1).unwrap_err(),
        "tensor `output_0` is u8, but the model takes f32[]"
    );
}

#[test]
fn tensors_of_another_model_are_refused() {
    let (pair, scalar) = (array(DType::F32, &[2], &[1, 2]), array(DType::F32, &[], &[1]));
    for name in ["a.safetensors", "a.npz"] {
        let bytes = encode(name, std::slice::from_ref(&pair)).unwrap();
        assert_eq!(
            read(name, &bytes, &[pair.clone(), scalar.clone()]).unwrap_err(),
            "no tensor for the model's input `output_1` (f32[]); the file has `output_0`"
        );
        assert_eq!(
            read(name, &bytes, std::slice::from_ref(&scalar)).unwrap_err(),
            "tensor `output_0` has shape [2], but the model takes f32[]"
        );
    }
    let both = [pair, scalar];
    assert!(read("a.npy", &[], &both).unwrap_err().contains("the model has 2 inputs"));
    assert!(encode("a.npy", &both).unwrap_err().to_string().contains("the model has 2 outputs"));
    assert!(read("a.pt", &[], &both).unwrap_err().contains("must end in .safetensors"));
}

#[test]
fn a_pickled_array_is_refused() {
    let bytes = npy("{'descr': '|O', 'fortran_order': False, 'shape': (), }", b"\x80\x04N.");
    let error = read("a.npy", &bytes, &[array(DType::F32, &[], &[0])]).unwrap_err();
    assert!(error.starts_with("tensor `output_0` has dtype '|O'"), "{error}");
}

#[test]
fn a_shape_that_overflows_is_refused() {
    let like = [array(DType::F32, &[0], &[])];
    // The product of the first wraps to the model's zero elements.
    for (shape, cause) in [
        ("4294967296, 4294967296", "has shape [4294967296, 4294967296]"),
        ("18446744073709551615, 3, 5", "has shape [18446744073709551615, 3, 5]"),
        ("18446744073709551616,", "is not a whole NumPy array"),
    ] {
        for order in ["False", "True"] {
            let header =
                format!("{{'descr': '<f4', 'fortran_order': {order}, 'shape': ({shape}), }}");
            let error = read("a.npy", &npy(&header, &[]), &like).unwrap_err();
            assert!(error.starts_with(&format!("tensor `output_0` {cause}")), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(300)
    })]

    #[test]
    fn a_damaged_file_is_refused_or_has_the_right_type(
        name in prop::sample::select(&["a.safetensors", "a.npz", "a.npy"]),
        at: Index,
        byte: u8,
    ) {
        let arrays = [array(DType::F32, &[2, 2], &[1, 2, 3, 4])];
        let mut bytes = encode(name, &arrays).unwrap();
        prop_assert!(read(name, &bytes[..at.index(bytes.len())], &arrays).is_err());
        *at.get_mut(&mut bytes) = byte;
        if let Ok(found) = read(name, &bytes, &arrays) {
            prop_assert_eq!(found[0].ty(), arrays[0].ty());
            prop_assert!(name != "a.npz" || found == arrays, "a .npz has checksums");
        }
    }
}
