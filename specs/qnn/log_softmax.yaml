# Over the last axis.
op: LogSoftmax
inputs:
  input: {}
requires:
  - is_float(dtype(input))
fallback:
  - decompose: qnn.Reshape(qnn.RawLogSoftmax(as_rows(input)), shape(input))
cases:
  - tensor([0.0, -1.0, -1000.0])
  - precision: quantized
    args: uniform(-4, 4, [2, 3, 4])
