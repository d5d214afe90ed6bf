# Differences are taken first: expanding the square into a matrix product cancels badly in fp16.
- op: aten::_cdist_forward(Tensor x1, Tensor x2, float p, int? compute_mode) -> Tensor
  ignore:
    compute_mode: chooses only how PyTorch computes the same distances
  rules:
    # One batch axis keeps the differences at rank 4. At rank 5 the HTP cannot compile some shapes.
    - when: max(rank(x1), rank(x2)) > 3 && numel(x1) > 0 && numel(x2) > 0
      decompose: |
        let batch = matrix_batch(x1, x2);
        let distances = aten._cdist_forward(as_matrices(x1, batch), as_matrices(x2, batch), p, None);
        qnn.Reshape(distances, batch + shape(distances)[1..])
    - decompose: |
        let rows = qnn.Reshape(x1, shape(x1).insert(rank(x1) - 1, 1));
        let columns = qnn.Reshape(x2, shape(x2).insert(rank(x2) - 2, 1));
        aten.linalg_vector_norm(rows - columns, p, [-1])
  cases:
    - randn(3, 4) + 50, randn(5, 4) + 50, 2.0, None
    - randn(2, 1, 3, 4), randn(3, 2, 4), 1.0, 1

- op: aten::cdist(Tensor x1, Tensor x2, float p=2., int? compute_mode=None) -> Tensor
  rules:
    - decompose: aten._cdist_forward(x1, x2, p, compute_mode)
  cases:
    - randn(2, 3, 4), constant(randn(5, 4))
