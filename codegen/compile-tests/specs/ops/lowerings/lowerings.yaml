- op: lowerings::by_target(Tensor x) -> Tensor
  rules:
    - { sdk: "<2.25", reject: the SDK is too old }
    - { sdk: "<=2.39", decompose: qnn.Tanh(x) }
    - arch: ">=V75"
      qnn: { op: Sigmoid, inputs: { input: x } }
    - decompose: qnn.Relu(x)
  cases:
    - randn(2, 3)

- op: lowerings::pair(Tensor x) -> (Tensor, Tensor)
  rules:
    - decompose: qnn.Option(x, rest = [x, x], first_shape = [6], to = i32)
  quant:
    output1: symmetric
  cases:
    - randn(2, 3)

- op: lowerings::halves(Tensor(a) x, int call=0) -> Tensor(a)[]
  rules:
    - decompose: (0..2).map(|at| part(x, call, at, at + 1))
  write_back: join(lowerings.halves(x, call).replace(position, updated), call)
  cases:
    - randn(2, 3)

- op: lowerings::refused(Tensor x, Device? device=None) -> Tensor
  rules:
    - reject: "\"quotes\", a \\ and \u202e stay text"
  cases:
    - { args: randn(3), rejects: stay text }

- op: lowerings::overflow(Tensor x) -> Tensor
  let:
    largest: 9223372036854775807
  rules:
    - decompose: x * (largest + 1)
  cases:
    - randn(3)
