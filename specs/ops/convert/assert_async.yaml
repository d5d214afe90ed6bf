- op: aten::_assert_async.msg(Tensor self, str assert_msg) -> ()
  ignore:
    self, assert_msg: the HTP cannot raise an error, and no result depends on it
  rules:
    - decompose: ()
  cases:
    - tensor(true), "holds"

- op: aten::_assert_async(Tensor self) -> ()
  ignore:
    self: the HTP cannot raise an error, and no result depends on it
  rules:
    - decompose: ()
  cases:
    - tensor(true)
