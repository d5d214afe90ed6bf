- op: aten::linear(Tensor input, Tensor weight, Tensor? bias=None) -> Tensor
  let:
    sizes: shape(input)[..-1] + shape(weight)[..-1]
  rules:
    - when: rank(weight) == 2 && is_bias_for(bias, size(weight, 0))
      decompose: qnn.Reshape(qnn.FullyConnected(as_rows(input), weight, bias), sizes)
    - decompose: |
        let product = qnn.Reshape(aten.linear(input, as_rows(weight)), sizes);
        if let Some(bias) = bias { product + bias } else { product }
  cases:
    - randn(2, 6), constant(randn(4, 6)), constant(randn(4))
    - randn(2, 3, 6), randn(5, 6), randn(5)
    - randn(6), constant(randn(4, 6))
    - randn(3, 6), constant(randn(6))
    - randn(3, 6), constant(randn(4, 6)), randn(3, 1)
