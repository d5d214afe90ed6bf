- op: values::tensors(Tensor x, int n=3, Scalar s=2.5, int[]? dims=None, str mode="floor") -> ()
  let:
    shape: shape(x)
    rank: x.rank()
    numel: numel(x)
    dtypes: (dtype(x), dtype(s), dtype(1), dtype(true))
    size: size(x, -1)
    wrapped: (wrap_dim(x, -2), wrap(-1, 5))
    broadcast: broadcast([4, 1, 1], shape(x))
    promotion: (result_type(vector([1]), 0.5), promote(i32, i64), is_float(f16))
    constants: (is_constant(x), is_constant(vector([1]) * 2))
    memory: (strides(x), storage_offset(x))
    sources: (is_shared(x), computed_by(x, "Relu"), computed_by(qnn.Relu(x), "Relu"))
    upstream: (len(sources(qnn.Relu(x), [])), len(sources(qnn.Relu(qnn.Relu(qnn.Relu(x))), ["elementwise"])))
    again: (operands(qnn.Relu(x)), floats(with_operands(x - x, [vector([5.0]), vector([2.0])])))
    item: item(full([1], s, f32) + 1)
    ints: ints(vector([1, 2]) * n - 1)
    floats: floats(-vector([1, 2.5]) / 2)
    compared: ints(!(vector([1, 2, 3]) < 2) & (vector([1, 2, 3]) != 3))
    unavailable: unavailable([7], i64, "nothing computes it")
    built_in_op: aten.mean.dim(x, [1], keepdim = true)
    built_in_qnn_op: qnn.Transpose(x, [1, 0])
    numbers_as_tensors: "[x, 1, true]"
  rules:
    - reject: |
        {shape} is [2, 3];
        {rank} is 2;
        {numel} is 6;
        {dtypes} is [f32, f32, i64, bool];
        {size} is 3;
        {wrapped} is [0, 4];
        {broadcast} is [4, 2, 3];
        {promotion} is [f32, i64, true];
        {constants} is [false, true];
        {memory} is [[1, 2], 4];
        {sources} is [false, false, true];
        {upstream} is [1, 2];
        {again} is [[f32[2, 3]], [3.0]];
        {item} is 3.5;
        {ints} is [2, 5];
        {floats} is [-0.5, -1.25];
        {compared} is [0, 1, 0];
        {unavailable} is i64[7];
        {built_in_op} is f32[2, 1];
        {built_in_qnn_op} is f32[3, 2];
        {numbers_as_tensors} is [f32[2, 3], i64[], bool[]];
  cases:
    - { args: "randn(2, 3)", rejects: is }
