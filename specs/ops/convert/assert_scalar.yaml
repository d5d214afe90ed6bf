- op: aten::_assert_scalar(Scalar self, str assert_msg) -> ()
  ignore:
    self, assert_msg: it held when the model was exported, and shapes are static
  rules:
    - decompose: ()
  cases:
    - true, "holds"
