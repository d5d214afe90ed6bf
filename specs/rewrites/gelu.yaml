# `0.5 * x * (1 + gate)`, in each order of multiplying. The HTP has no erf, and the cube in the tanh
# form overflows fp16 beyond 40.

- rewrite: erf_of_quotient
  doc: Leaves one spelling of `erf(x / sqrt(2))` for the patterns below.
  match: qnn.Erf(qnn.ElementWiseDivide(x, divisor))
  when: is_about(divisor, sqrt(2.0))
  replace: qnn.Erf(x * (1 / divisor))
  cases:
    - aten.erf(aten.div.Tensor(randn(2, 8), 1.41421356))

- rewrite: gelu_half_first
  match: |
    let gate = qnn.ElementWiseAdd(qnn.Erf(qnn.ElementWiseMultiply(x, slope)), one);
    qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, half), gate)
  when: has_gelu_constants(half, one, x, matched) && is_about(slope, sqrt(0.5))
  replace: qnn.Gelu(x)
  cases:
    - |
      let x = randn(2, 16) * 2;
      let gate = aten.add.Tensor(aten.erf(aten.div.Tensor(x, 1.4142135623730951)), 1.0);
      aten.mul.Tensor(aten.mul.Tensor(x, 0.5), gate)

- rewrite: gelu_half_last
  match: |
    let gate = qnn.ElementWiseAdd(qnn.Erf(qnn.ElementWiseMultiply(x, slope)), one);
    qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, gate), half)
  when: has_gelu_constants(half, one, x, matched) && is_about(slope, sqrt(0.5))
  replace: qnn.Gelu(x)
  cases:
    - |
      let x = randn(2, 16) * 2;
      let gate = aten.add.Tensor(aten.erf(aten.div.Tensor(x, 1.4142135623730951)), 1.0);
      aten.mul.Tensor(aten.mul.Tensor(x, gate), 0.5)

- rewrite: gelu_half_gate
  match: |
    let gate = qnn.ElementWiseAdd(qnn.Erf(qnn.ElementWiseMultiply(x, slope)), one);
    qnn.ElementWiseMultiply(x, qnn.ElementWiseMultiply(gate, half))
  when: has_gelu_constants(half, one, x, matched) && is_about(slope, sqrt(0.5))
  replace: qnn.Gelu(x)
  cases:
    - |
      let x = randn(2, 16) * 2;
      let gate = aten.add.Tensor(aten.erf(aten.div.Tensor(x, 1.4142135623730951)), 1.0);
      aten.mul.Tensor(x, aten.mul.Tensor(gate, 0.5))

- rewrite: tanh_gelu_half_first
  match: |
    let cubic = qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, x), x), bend);
    let gate = qnn.ElementWiseAdd(qnn.Tanh(qnn.ElementWiseMultiply(qnn.ElementWiseAdd(x, cubic), slope)), one);
    qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, half), gate)
  when: has_gelu_constants(half, one, x, matched) && is_about(bend, 0.044715) && is_about(slope, sqrt(2 / pi))
  replace: qnn.TanhGelu(x)
  cases:
    - |
      let x = randn(2, 16) * 30;
      let inner = aten.add.Tensor(x, aten.mul.Tensor(aten.pow.Tensor_Scalar(x, 3.0), 0.044715));
      let gate = aten.add.Tensor(aten.tanh(aten.mul.Tensor(inner, 0.7978845608)), 1.0);
      aten.mul.Tensor(aten.mul.Tensor(x, 0.5), gate)

- rewrite: tanh_gelu_half_last
  match: |
    let cubic = qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, x), x), bend);
    let gate = qnn.ElementWiseAdd(qnn.Tanh(qnn.ElementWiseMultiply(qnn.ElementWiseAdd(x, cubic), slope)), one);
    qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, gate), half)
  when: has_gelu_constants(half, one, x, matched) && is_about(bend, 0.044715) && is_about(slope, sqrt(2 / pi))
  replace: qnn.TanhGelu(x)
  cases:
    - |
      let x = randn(2, 16) * 2;
      let inner = aten.add.Tensor(x, aten.mul.Tensor(aten.pow.Tensor_Scalar(x, 3.0), 0.044715));
      let gate = aten.add.Tensor(aten.tanh(aten.mul.Tensor(inner, 0.7978845608)), 1.0);
      aten.mul.Tensor(aten.mul.Tensor(x, gate), 0.5)

- rewrite: tanh_gelu_half_gate
  match: |
    let cubic = qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(qnn.ElementWiseMultiply(x, x), x), bend);
    let gate = qnn.ElementWiseAdd(qnn.Tanh(qnn.ElementWiseMultiply(qnn.ElementWiseAdd(x, cubic), slope)), one);
    qnn.ElementWiseMultiply(x, qnn.ElementWiseMultiply(gate, half))
  when: has_gelu_constants(half, one, x, matched) && is_about(bend, 0.044715) && is_about(slope, sqrt(2 / pi))
  replace: qnn.TanhGelu(x)
  cases:
    - |
      let x = randn(2, 16) * 2;
      let inner = aten.add.Tensor(x, aten.mul.Tensor(aten.pow.Tensor_Scalar(x, 3.0), 0.044715));
      let gate = aten.add.Tensor(aten.tanh(aten.mul.Tensor(inner, 0.7978845608)), 1.0);
      aten.mul.Tensor(x, aten.mul.Tensor(gate, 0.5))

- fn: "is_about(x: Tensor, value: float) -> bool"
  doc: Whether it is this number, to the five digits that models spell constants with.
  released: true
  body: is_literal(x) && abs(float(item(x)) - value) <= abs(value) * 1e-5

- fn: "has_gelu_constants(half: Tensor, one: Tensor, x: Tensor, result: Tensor) -> bool"
  doc: Whether the outer part of a spelled-out GELU is `0.5 * x * (1 + …)`.
  released: true
  body: is_about(half, 0.5) && is_about(one, 1) && shape(x) == shape(result)
