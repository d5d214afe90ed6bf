# The built-in helper of this name has two parameters, and built-in specs call it so.
- fn: "scaled(x: Tensor, factor: Scalar, again: float) -> Tensor"
  body: x * (float(factor) * again)

- fn: "sqrt(x: Tensor) -> Tensor"
  body: qnn.ElementWiseSquareRoot(x)
