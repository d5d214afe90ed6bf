# A square overflows fp16 from 256 on. These take the squares that are no part of a norm relative to
# the largest element.

- rewrite: mean_square_within_range
  late: true
  match: qnn.ReduceMean(qnn.ElementWiseMultiply(x, x), axes)
  let:
    peak: peak_magnitude(x, axes)
  when: "!quantized"
  replace: mean_square_over(x, axes, peak) * peak
  cases:
    - let x = tensor([500.0, 0.0, 1.0, -2.0, 3.0, 0.0, 1.0, 2.0]); aten.mean(aten.mul.Tensor(x, x))

- rewrite: root_within_range
  doc: The root of a variance is small enough where the variance is not.
  late: true
  match: qnn.ElementWiseSquareRoot(power)
  when: "!quantized && is_scaled_power(power)"
  replace: root_of_power(power, false)
  cases:
    - aten.sqrt(aten.add.Tensor(aten.var.dim(randn(2, 3, 8) * 900, [1, 2], true, true), 1e-5))
    - let x = randn(3, 8) * 900; aten.sqrt(aten.sum.dim_IntList(aten.mul.Tensor(x, x), [1]))

- rewrite: inverse_root_within_range
  late: true
  match: qnn.ElementWiseRsqrt(power)
  when: "!quantized && is_scaled_power(power)"
  replace: root_of_power(power, true)
  cases:
    - |
      let x = randn(2, 3, 8) * 900;
      aten.mul.Tensor(x, aten.rsqrt(aten.add.Tensor(aten.var.dim(x, [1, 2], true, true), 1e-5)))

- fn: "peak_magnitude(x: Tensor, axes: [int]) -> Tensor"
  doc: The largest magnitude over these axes, brought into the normal range of fp16.
  released: true
  body: qnn.ReluMinMax(qnn.ReduceMax(qnn.ElementWiseAbs(x), axes), 1.0 / 16384, 65504)

- fn: "mean_square_over(x: Tensor, axes: [int], peak: Tensor) -> Tensor"
  doc: The mean square divided by `peak`. No step exceeds `peak`, whereas a plain square overflows fp16 from 256 on.
  released: true
  body: |
    let shrunk = x * qnn.ElementWiseRsqrt(peak);
    qnn.ReduceMean(shrunk * shrunk, axes)

- fn: "is_scaled_power(x: Tensor) -> bool"
  doc: Whether it is a mean or a sum of squares, times a positive number and plus one that is not negative.
  body: |
    let chain = affine_chain(x);
    let is_total = computed_by(chain[0], qnn.ReduceMean) || computed_by(chain[0], qnn.ReduceSum);
    let is_square = is_total && operands(chain[0]).all(|square| {
      computed_by(square, qnn.ElementWiseMultiply) && operands(square)[..1].contains(operands(square)[1])
    });
    let is_plain = chain[1..].all(|step| {
      computed_by(step, qnn.Reshape) || (is_affine(step) && operands(step).all(|own| is_literal(own) || !is_constant(own)))
    });
    is_square && is_plain && power_terms(chain).0 > 0 && power_terms(chain).1 >= 0

- fn: "power_terms(chain: [Tensor]) -> (float, float)"
  doc: The rate and the offset of an affine chain whose constants are single numbers.
  body: |
    let ends = [0, 1].map(|start| {
      let steps = chain[1..].filter(|step| is_affine(step));
      float(item(steps.fold(full([], start, dtype(chain[0])), |value, step| applied(step, value))))
    });
    (ends[1] - ends[0], ends[0])

- fn: "root_of_power(power: Tensor, is_inverse: bool) -> Tensor"
  doc: The root of such a tensor, or its inverse, with no step beyond the largest element.
  body: |
    let chain = affine_chain(power);
    let x = operands(operands(chain[0])[0])[0];
    let axes = (0..rank(x)).filter(|axis| size(x, axis) != size(chain[0], axis));
    let (rate, offset) = power_terms(chain);
    let factor = if computed_by(chain[0], qnn.ReduceSum) { rate * count(x, axes) } else { rate };
    let peak = peak_magnitude(x, axes);
    let least = qnn.ElementWiseRsqrt(peak) * sqrt(offset / factor);
    let relative = if offset > 0 { mean_square_over(x, axes, peak) + least * least } else { mean_square_over(x, axes, peak) };
    let root = if is_inverse {
      scaled(qnn.ElementWiseRsqrt(relative) * qnn.ElementWiseRsqrt(peak), 1.0 / sqrt(factor))
    } else {
      scaled(qnn.ElementWiseSquareRoot(relative) * qnn.ElementWiseSquareRoot(peak), sqrt(factor))
    };
    qnn.Reshape(root, shape(power))
