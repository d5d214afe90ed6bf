- op: aten::native_group_norm(Tensor input, Tensor? weight, Tensor? bias, SymInt N, SymInt C, SymInt HxW, int group, float eps) -> (Tensor, Tensor, Tensor)
  rules:
    - decompose: |
        let (mean, rstd) = norm_statistics(qnn.Reshape(input, [N, group, C / group * HxW]), [2], eps, [N, group]);
        (aten.group_norm(input, group, weight, bias, eps), mean, rstd)
  cases:
    - randn(2, 6, 3, 4) + 1, constant(randn(6)), constant(randn(6)), 2, 6, 12, 3, 1e-5
    - randn(2, 4, 3), None, None, 2, 4, 3, 2, 0.25
