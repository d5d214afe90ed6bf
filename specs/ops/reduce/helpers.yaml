- fn: "reduced(kept: Tensor, axes: [int], keepdim: bool) -> Tensor"
  doc: What a QNN reduction gave, without the reduced axes unless they are to be kept.
  body: qnn.Reshape(kept, reduced_shape(kept, axes, keepdim))

- fn: "total_dtype(x: Tensor, asked: dtype?) -> dtype"
  doc: The dtype of a sum or a product. Integers and bools widen to `i64`.
  body: asked.unwrap_or(if is_float(dtype(x)) { dtype(x) } else { i64 })

- fn: "total_terms(x: Tensor, of: dtype) -> Tensor"
  doc: It in the dtype `of`, and then in one that can hold a running total.
  body: cast(cast(x, of), total_dtype(cast(x, of), None))

- fn: "coarse_and_fine(x: Tensor) -> (Tensor, Tensor)"
  doc: Integers as a multiple of 128 and the rest. The HTP adds and sorts integers in f32, which holds either part exactly, and the sum of up to 2^17 rests.
  body: |
    let fine = qnn.ElementWiseMod(x, number_as(x, 128));
    (x - fine, fine)

- fn: "peak_magnitude(x: Tensor, axes: [int]) -> Tensor"
  doc: The largest magnitude over these axes, brought into the normal range of fp16.
  body: qnn.ReluMinMax(qnn.ReduceMax(qnn.ElementWiseAbs(x), axes), 1.0 / 16384, 65504)

- fn: "mean_square_over(x: Tensor, axes: [int], peak: Tensor) -> Tensor"
  doc: The mean square divided by `peak`. No step exceeds `peak`, whereas a plain square overflows fp16 from 256 on.
  body: |
    let shrunk = x * qnn.ElementWiseRsqrt(peak);
    qnn.ReduceMean(shrunk * shrunk, axes)

- fn: "mean_of_squares(x: Tensor, axes: [int]) -> Tensor"
  doc: The mean square over these axes, which are kept. A rewrite keeps it finite in fp16 wherever the result is.
  body: qnn.ReduceMean(x * x, axes)

- fn: "root_mean_square(x: Tensor, axes: [int]) -> Tensor"
  doc: The root of `mean_of_squares`, even where that is beyond fp16.
  body: qnn.ElementWiseSquareRoot(mean_of_squares(x, axes))

- fn: "power_norm(x: Tensor, axes: [int], p: float) -> Tensor"
  doc: The p-norm over these axes, which are kept. Elements are divided by the one that dominates, so no power overflows.
  body: |
    let sizes = qnn.ElementWiseAbs(x);
    let dominant = if p > 0 { qnn.ReduceMax(sizes, axes) } else { qnn.ReduceMin(sizes, axes) };
    let unit = qnn.ReluMinMax(dominant, 1.0 / 16384, 65504);
    let total = qnn.ReduceSum(qnn.ElementWisePower(sizes / unit, number_as(x, p)), axes);
    qnn.ElementWisePower(total, number_as(x, 1.0 / p)) * unit

- fn: "truth_dtype(x: Tensor) -> dtype"
  doc: The dtype that `any` and `all` give.
  body: if dtype(x) == u8 { u8 } else { bool }
