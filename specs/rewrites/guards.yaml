# Models keep a value from zero with a floor such as 1e-10, which a narrow type rounds to zero again.

- rewrite: guarded_division
  doc: Zero over a guarded divisor is zero, as for a padding row or an empty mean.
  late: true
  match: qnn.ElementWiseDivide(x, divisor)
  when: "!is_constant(x) && loses_floor(divisor)"
  replace: choose(x == 0, 0.0, matched)
  cases:
    - |
      let x = randn(3, 8) * tensor([[1.0], [0.0], [1.0]]);
      aten.div.Tensor(x, aten.expand(aten.clamp_min(aten.linalg_vector_norm(x, 2, [1], true), 1e-12), [3, 8]))
    - aten.div.Tensor(tensor([3.0, 0.0, -1.0]), aten.add.Tensor(tensor([2.0, 0.0, 4.0]), 1e-9))

- rewrite: guarded_reciprocal
  doc: The inverse of a floor is so large that its encoding has no steps left for other values.
  late: true
  match: qnn.ElementWiseMultiply(x, qnn.ElementWiseDivide(factor, divisor))
  when: is_literal(factor) && !is_constant(x) && loses_floor(divisor)
  replace: choose(x == 0, 0.0, scaled(x / divisor, item(factor)))
  cases:
    - aten.mul.Tensor(tensor([3.0, 0.0, -1.0]), aten.reciprocal(aten.clamp_min(tensor([2.0, 0.0, 4.0]), 1e-9)))

- rewrite: guarded_inverse_root
  late: true
  match: qnn.ElementWiseMultiply(x, qnn.ElementWiseRsqrt(power))
  when: quantized && !is_constant(x) && loses_floor(power)
  replace: choose(x == 0, 0.0, x / qnn.ElementWiseSquareRoot(power))
  cases:
    - |
      let x = randn(3, 8) * tensor([[1.0], [0.0], [1.0]]);
      aten.mul.Tensor(x, aten.rsqrt(aten.add.Tensor(aten.sum.dim_IntList(aten.mul.Tensor(x, x), [1], true), 1e-12)))

- rewrite: guarded_logarithm
  doc: Where the floor has become zero, the logarithm is that of the floor.
  late: true
  match: qnn.ElementWiseLog(x)
  when: loses_floor(x)
  replace: choose(x == 0, ln(floor_of(x)), matched)
  cases:
    - aten.log(aten.clamp_min(randn(4, 8), 1e-10))
    - aten.log(aten.add.Tensor(aten.relu(randn(4, 8)), 1e-8))

- rewrite: spelled_softplus
  doc: The exponential would pass the end of any range, although the result is small.
  late: true
  match: qnn.ElementWiseLog(qnn.ElementWiseAdd(qnn.ElementWiseExp(x), one))
  when: is_literal(one) && item(one) == 1
  replace: qnn.Reshape(aten.softplus(x), shape(matched))
  cases:
    - aten.log(aten.add.Tensor(aten.exp(randn(4, 4) * 9), 1))

- fn: "loses_floor(x: Tensor) -> bool"
  doc: Whether it has a floor that the precision may round to zero. Quantized, that depends on its range.
  body: |
    let is_root = sources(x, [qnn.Reshape, qnn.Transpose, qnn.Tile]).any(|own| computed_by(own, qnn.ElementWiseSquareRoot));
    let least = pow(floor_of(x), if is_root { 2.0 } else { 1.0 });
    least > 0 && least < if quantized { 1e-2 } else { 1e-7 }
