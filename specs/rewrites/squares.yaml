# A square overflows fp16 from 256 on. These take the squares that are no part of a norm relative to
# the largest element.

- rewrite: mean_square_within_range
  late: true
  match: qnn.ReduceMean(qnn.ElementWiseMultiply(x, x), axes)
  let:
    peak: peak_magnitude(x, axes)
  when: precision == fp16
  replace: mean_square_over(x, axes, peak) * peak
  cases:
    - let x = tensor([500.0, 0.0, 1.0, -2.0, 3.0, 0.0, 1.0, 2.0]); aten.mean(aten.mul.Tensor(x, x))

- rewrite: root_within_range
  doc: The root of a variance is small enough where the variance is not.
  late: true
  match: qnn.ElementWiseSquareRoot(power)
  when: precision == fp16 && is_scaled_power(power)
  replace: root_of_power(power, false)
  cases:
    - aten.sqrt(aten.add.Tensor(aten.var.dim(randn(2, 3, 8) * 900, [1, 2], true, true), 1e-5))
    - let x = randn(3, 8) * 900; aten.sqrt(aten.sum.dim_IntList(aten.mul.Tensor(x, x), [1]))

- rewrite: inverse_root_within_range
  late: true
  match: qnn.ElementWiseRsqrt(power)
  when: precision == fp16 && is_scaled_power(power)
  replace: root_of_power(power, true)
  cases:
    - |
      let x = randn(2, 3, 8) * 900;
      aten.mul.Tensor(x, aten.rsqrt(aten.add.Tensor(aten.var.dim(x, [1, 2], true, true), 1e-5)))
