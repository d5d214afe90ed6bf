- op: aten::cosine_similarity(Tensor x1, Tensor x2, int dim=1, float eps=1e-08) -> Tensor
  rules:
    - decompose: |
        let units = [x1, x2].map(|x| {
          let whole = expand(cast(x, result_type(x1, x2)), broadcast(shape(x1), shape(x2)));
          whole / qnn.ReluMinMax(aten.linalg_vector_norm(whole, 2, [dim], true), eps, inf)
        });
        aten.sum.dim_IntList(units[0] * units[1], [dim])
  cases:
    - randn(3, 8) * 300, randn(3, 8)
    - randn(2, 3, 4), randn(3, 1), dim = -1, eps = 2.0
    - tensor([[0.0, 0.0], [1.0, 2.0]]), randn(2, 2)
