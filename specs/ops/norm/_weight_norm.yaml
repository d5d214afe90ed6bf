- op: aten::_weight_norm(Tensor v, Tensor g, int dim=0) -> Tensor
  let:
    # Here -1 is not the last axis: it asks for one norm of the whole.
    axes: if dim == -1 { 0..rank(v) } else { remove(0..rank(v), wrap_dim(v, dim)) }
  rules:
    - when: axes.is_empty()
      decompose: v / qnn.ElementWiseAbs(v) * g
    - decompose: v / aten.linalg_vector_norm(v, dim = axes, keepdim = true) * g
  cases:
    - randn(4, 3, 2), randn(4, 1, 1)
    - randn(4, 3, 5), constant(randn(1, 1, 5)), dim = 2
    - randn(4, 3), randn(), dim = -1
    - randn(4), randn(4)
