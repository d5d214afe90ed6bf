- op: aten::linalg_vector_norm(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
  let:
    x: cast_or_keep(self, dtype)
    axes: axes_or_all(self, dim)
    p: float(ord)
  rules:
    - when: count(self, axes) == 0
      decompose: full(reduced_shape(self, axes, keepdim), 0, dtype(x))
    - when: p == 2
      decompose: reduced(scaled(root_mean_square(x, axes), sqrt(count(x, axes))), axes, keepdim)
    - when: p == 1
      decompose: aten.sum.dim_IntList(qnn.ElementWiseAbs(x), axes, keepdim)
    - when: p == 0
      decompose: aten.sum.dim_IntList(x != 0, axes, keepdim, dtype = dtype(x))
    - when: p == inf
      decompose: aten.amax(qnn.ElementWiseAbs(x), axes, keepdim)
    - when: p == -inf
      decompose: aten.amin(qnn.ElementWiseAbs(x), axes, keepdim)
    - decompose: reduced(power_norm(x, axes, p), axes, keepdim)
  cases:
    - randn(2, 3, 8) * 1000, dim = [-1], keepdim = true
    - tensor([[0.0, 0.0], [3.0, -4.0]]), dim = [1]
    - randn(3, 4), ord = 1
    - randint(-1, 2, [3, 4]) / 4, ord = 0, dim = [0]
    - randn(3, 4), ord = inf, dim = [1]
    - randn(), ord = -inf
    - randn(3, 4) * 100, ord = 3, dim = [1]
    - randn(3, 4), ord = -1.5, dim = [0]
    - randn(2, 0), dim = [1]

- fn: "power_norm(x: Tensor, axes: [int], p: float) -> Tensor"
  doc: The p-norm over these axes, which are kept. Elements are divided by the one that dominates, so no power overflows.
  released: true
  body: |
    let sizes = qnn.ElementWiseAbs(x);
    let dominant = if p > 0 { qnn.ReduceMax(sizes, axes) } else { qnn.ReduceMin(sizes, axes) };
    let unit = qnn.ReluMinMax(dominant, 1.0 / 16384, 65504);
    let total = qnn.ReduceSum(qnn.ElementWisePower(sizes / unit, number_as(x, p)), axes);
    qnn.ElementWisePower(total, number_as(x, 1.0 / p)) * unit
