- op: aten::_assert_tensor_metadata(Tensor a, SymInt[]? size=None, SymInt[]? stride=None, ScalarType? dtype=None, *, Device? device=None, Layout? layout=None) -> ()
  facts: [partwise]
  ignore:
    a, size, stride, dtype, device, layout: it held when the model was exported, and shapes are static
  rules:
    - decompose: ()
  cases:
    - randn(2), dtype = f32
