# Over the last axis.
op: LogSoftmax
inputs:
  input: {}
requires:
  - is_float(dtype(input))
fallback:
  - when: precision == fp16
    decompose: |
      let last = [wrap_dim(input, -1)];
      let shifted = qnn.ElementWiseSubtract(input, qnn.ReduceMax(input, last));
      let total = qnn.ReduceSum(qnn.ElementWiseExp(shifted), last);
      qnn.ElementWiseSubtract(shifted, qnn.RawLog(total))
  - decompose: qnn.Reshape(qnn.RawLogSoftmax(as_rows(input)), shape(input))
