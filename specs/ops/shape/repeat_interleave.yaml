- op: aten::repeat_interleave.self_int(Tensor self, SymInt repeats, int? dim=None, *, SymInt? output_size=None) -> Tensor
  ignore:
    output_size: follows from the other arguments
  let:
    x: if dim.is_some() { self } else { reshape(self, [-1]) }
    axis: wrap_dim(x, dim.unwrap_or(0))
    copies: qnn.Tile(qnn.Reshape(x, shape_around(x, axis).insert(2, 1)), [1, 1, repeats, 1])
  rules:
    - decompose: qnn.Reshape(copies, shape(x).replace(axis, size(x, axis) * repeats))
  cases:
    - randn(1, 2, 3, 4), 3, dim = 1
    - randint(99, [2, 3]), 2, dim = -1
    - randn(2, 2), 2
    - randn(), 3

- op: aten::repeat_interleave.Tensor(Tensor repeats, *, SymInt? output_size=None) -> Tensor
  rules:
    - when: is_constant(repeats)
      decompose: cast(vector(enumerate(ints(repeats)).map(|(at, times)| repeat(at, times)).flatten()), dtype(repeats))
    - when: output_size.is_none()
      reject: its shape depends on the values of `repeats`, so pass `output_size`
    # The source of a place is the number of runs that end at or before it.
    - decompose: |
        let ended = qnn.CumulativeSum(repeats, 0) <= aten.unsqueeze(vector(0..output_size.unwrap()), 1);
        reshape(qnn.ReduceSum(cast(ended, dtype(repeats)), [1]), [-1])
  cases:
    - constant(tensor([2, 0, 3]))
    - tensor([0, 2, 0, 3]), output_size = 5
    - { args: "tensor([1, 2])", rejects: pass `output_size` }

- op: aten::repeat_interleave.self_Tensor(Tensor self, Tensor repeats, int? dim=None, *, SymInt? output_size=None) -> Tensor
  let:
    x: if dim.is_some() { self } else { reshape(self, [-1]) }
    axis: wrap_dim(x, dim.unwrap_or(0))
  rules:
    - decompose: pick_slices(x, axis, aten.repeat_interleave.Tensor(expand(repeats, [size(x, axis)]), output_size = output_size))
  cases:
    - randn(2, 3), constant(tensor([1, 0, 2])), dim = -1
    - randn(2, 2), tensor(2), output_size = 8
