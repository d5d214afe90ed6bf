- op: aten::native_dropout(Tensor input, float p, bool? train) -> (Tensor, Tensor)
  rules:
    - decompose: (aten.dropout(input, p, train.unwrap_or(true)), full(shape(input), true, bool))
  cases:
    - randn(2, 3), 0.5, false
