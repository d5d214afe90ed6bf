- op: aten::_safe_softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor
  rules:
    # A row that is masked out whole gives zeros. In fp16, the HTP's maximum of it is finite.
    - decompose: |
        let x = cast_or_keep(self, dtype);
        let peak = if rank(x) == 0 { x } else { qnn.ReduceMax(x, [wrap_dim(x, dim)]) };
        let is_masked = if quantized { peak == -inf } else { aten.isinf(x) };
        choose(is_masked, 0, aten.softmax.int(x, dim))
  imprecise:
    w8a8: beside an infinite input, the finite ones lose their steps
  cases:
    - randn(2, 3, 4), 1
    - tensor([[0.5, -inf, 2.0], [-inf, -inf, -inf]]), -1
