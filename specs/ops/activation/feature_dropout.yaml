- op: aten::feature_dropout(Tensor input, float p, bool train) -> Tensor
  rules:
    - decompose: aten.dropout(input, p, train)
  write_back: updated
  cases:
    - randn(2, 3, 2), 0.5, false
