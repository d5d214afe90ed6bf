- op: aten::mean.dim(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  facts: [partwise]
  let:
    axes: axes_or_all(self, dim)
  rules:
    - when: count(self, axes) == 0
      reject: the mean of no elements is NaN, which the HTP cannot give
    - decompose: |
        let mean = qnn.ReduceMean(cast_or_keep(self, dtype), axes);
        qnn.Reshape(mean, reduced_shape(self, axes, keepdim))
  cases:
    - randn(2, 3, 4), dim = [-1, 0]
    - randn(2, 3, 4), dim = [1], keepdim = true
    - randn(3, 4), dim = None
    - randn(), dim = [0]
    - randint(9, [2, 5]), dim = [1], dtype = f32
    - { args: "randn(2, 0), dim = [1]", rejects: no elements }

- op: aten::mean(Tensor self, *, ScalarType? dtype=None) -> Tensor
  facts: [partwise]
  rules:
    - decompose: aten.mean.dim(self, None, dtype = dtype)
  cases:
    - rand(3, 4)
