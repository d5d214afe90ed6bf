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

- fn: "mean_of_squares(x: Tensor, axes: [int]) -> Tensor"
  doc: The mean square over these axes, which are kept. A rewrite keeps it finite in fp16 wherever the result is.
  body: qnn.ReduceMean(x * x, axes)

- fn: "root_mean_square(x: Tensor, axes: [int]) -> Tensor"
  doc: The root of `mean_of_squares`, even where that is beyond fp16.
  body: qnn.ElementWiseSquareRoot(mean_of_squares(x, axes))

- fn: "truth_dtype(x: Tensor) -> dtype"
  doc: The dtype that `any` and `all` give.
  body: if dtype(x) == u8 { u8 } else { bool }
