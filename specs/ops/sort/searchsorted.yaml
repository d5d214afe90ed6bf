- op: aten::searchsorted.Tensor(Tensor sorted_sequence, Tensor self, *, bool out_int32=False, bool right=False, str? side=None, Tensor? sorter=None) -> Tensor
  ignore:
    sorter: a count of the smaller items does not depend on their order
  rules:
    - decompose: |
        let items = if rank(sorted_sequence) == 1 { sorted_sequence } else { aten.unsqueeze(sorted_sequence, -2) };
        let value = aten.unsqueeze(self, -1);
        let is_after = if right || side == "right" { items > value } else { items >= value };
        cast(size(sorted_sequence, -1) - aten.sum.dim_IntList(is_after, [-1]), if out_int32 { i32 } else { i64 })
  cases:
    - tensor([-1.0, 0.0, 0.0, 2.0]), tensor([[0.0, -3.0], [2.0, 5.0]])
    - tensor([[1, 3, 5], [2, 4, 6]]), randint(8, [2, 4]), side = "right", out_int32 = true
    - tensor([5, 1, 3]), randint(7, [5]), sorter = tensor([1, 2, 0])

- op: aten::searchsorted.Scalar(Tensor sorted_sequence, Scalar self, *, bool out_int32=False, bool right=False, str? side=None, Tensor? sorter=None) -> Tensor
  ignore:
    sorter: a count of the smaller items does not depend on their order
  rules:
    - decompose: aten.searchsorted.Tensor(sorted_sequence, self, out_int32 = out_int32, right = right, side = side)
  cases:
    - tensor([-1.0, 0.5, 2.0]), 0.5, right = true

- op: aten::bucketize.Tensor(Tensor self, Tensor boundaries, *, bool out_int32=False, bool right=False) -> Tensor
  rules:
    - decompose: aten.searchsorted.Tensor(boundaries, self, out_int32 = out_int32, right = right)
  cases:
    - randn(3, 4), constant(tensor([-1.0, 0.0, 0.5]))
    - randint(9, [6]), tensor([2, 4, 8]), right = true

- op: aten::bucketize.Scalar(Scalar self, Tensor boundaries, *, bool out_int32=False, bool right=False) -> Tensor
  rules:
    - decompose: aten.searchsorted.Scalar(boundaries, self, out_int32 = out_int32, right = right)
  cases:
    - 3, tensor([1, 3, 5]), out_int32 = true
