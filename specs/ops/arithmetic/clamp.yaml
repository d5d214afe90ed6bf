- op: aten::clamp(Tensor self, Scalar? min=None, Scalar? max=None) -> Tensor
  let:
    low: min.map(|bound| float(bound)).unwrap_or(-inf)
    high: max.map(|bound| float(bound)).unwrap_or(inf)
  rules:
    - when: "!is_float(dtype(self)) || is_nan(low) || is_nan(high) || low >= high"
      decompose: |
        let raised = min.map(|bound| aten.maximum(self, bound)).unwrap_or(self);
        max.map(|bound| aten.minimum(raised, bound)).unwrap_or(raised)
    - when: low == 0 && high == inf
      decompose: qnn.Relu(self)
    - decompose: qnn.ReluMinMax(self, low, high)
  cases:
    - randn(2, 3), -0.5, 0.25
    - randn(6), min = 0
    - randn(6), max = 0.5
    - randn(6), 1, -1
    - randint(-9, 9, [8]), -2, 3
    - randint(-9, 9, [8]), max = 2.5

- op: aten::clamp.Tensor(Tensor self, Tensor? min=None, Tensor? max=None) -> Tensor
  rules:
    - decompose: |
        let raised = min.map(|bound| aten.maximum(self, bound)).unwrap_or(self);
        max.map(|bound| aten.minimum(raised, bound)).unwrap_or(raised)
  cases:
    - randn(2, 3), randn(3), randn(2, 1)
    - randint(-9, 9, [6]), max = randn(6)
    - randint(-9, 9, [6]), min = tensor(0)
