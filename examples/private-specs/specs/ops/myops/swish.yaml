# A `torch.library` custom op: x * sigmoid(beta * x).
- op: myops::swish(Tensor x, float beta=1.) -> Tensor
  rules:
    - when: "!is_float(dtype(x))"
      reject: swish takes floats, and this is {x}
    - decompose: x * qnn.Sigmoid(scaled(x, beta))
  cases:
    - randn(2, 8)
    - randn(2, 8), beta = 1.5
    - { args: "randint(9, [4])", rejects: takes floats }
