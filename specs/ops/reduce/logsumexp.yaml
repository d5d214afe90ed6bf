- op: aten::logsumexp(Tensor self, int[1] dim, bool keepdim=False) -> Tensor
  let:
    x: as_float(self)
    axes: axes_or_all(self, dim)
  rules:
    - when: count(self, axes) == 0
      decompose: full(reduced_shape(self, axes, keepdim), -inf, dtype(x))
    # The shift is finite, or an infinite peak would make NaN of its own element.
    - decompose: |
        let peak = qnn.ReduceMax(x, axes);
        let total = qnn.ReduceSum(qnn.ElementWiseExp(x - qnn.ReluMinMax(peak, -3e38, 3e38)), axes);
        reduced(qnn.ElementWiseLog(total) + peak, axes, keepdim)
  cases:
    - randn(2, 3, 4), dim = [0, -1]
    - randn(3, 5) * 200, dim = [1], keepdim = true
    - tensor([[0.5, -inf], [-inf, -inf]]), dim = [1]
    - randint(9, [4]), dim = [0]
    - randn(2, 0), dim = [1]
