# Over the last axis.
op: LogSoftmax
inputs:
  input: {}
requires:
  - is_float(dtype(input))
fallback:
  - decompose: qnn.Reshape(qnn.RawLogSoftmax(as_rows(input)), shape(input))
