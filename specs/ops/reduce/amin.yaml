- op: aten::amin(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor
  let:
    axes: axes_or_all(self, dim)
  rules:
    - decompose: reduced(qnn.ReduceMin(self, axes), axes, keepdim)
  cases:
    - 0.5 + rand(3, 4, 5)
    - randn(2, 3, 2, 2, 3, 2), dim = [-2, 1], keepdim = true
    - randn(), dim = [0]
    - randint(-99, 99, [3, 4]), dim = [0]
    - randbool(4, 2), dim = [1]
