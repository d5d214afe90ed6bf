- op: aten::adaptive_avg_pool2d(Tensor self, SymInt[2] output_size) -> Tensor
  rules:
    - when: output_size.all(|length| length == 1)
      decompose: aten.mean.dim(self, [-2, -1], true)
    - reject: only an output size of 1 is supported, and this is {output_size}
  cases:
    - randn(2, 3, 7, 7), [1, 1]
    - { args: "randn(1, 2, 4, 4), [2, 2]", rejects: output size }
