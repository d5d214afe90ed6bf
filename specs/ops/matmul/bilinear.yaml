- op: aten::bilinear(Tensor input1, Tensor input2, Tensor weight, Tensor? bias=None) -> Tensor
  rules:
    - decompose: |
        let result = aten.einsum("...i,oij,...j->...o", [input1, weight, input2]);
        if let Some(bias) = bias { result + bias } else { result }
  cases:
    - randn(2, 3), randn(2, 4), constant(randn(5, 3, 4)), constant(randn(5))
