- op: aten::tanh(Tensor self) -> Tensor
  override: true
  rules:
    - decompose: qnn.Relu(aten.tanh(self))
  cases: [randn(3)]

- op: lowerings::endless(Tensor x) -> Tensor
  rules:
    - decompose: deeper(x, 1)
  cases: [randn(3)]

- fn: "deeper(x: Tensor, depth: int) -> Tensor"
  body: if depth == 0 { x } else { deeper(x, depth + 1) }
