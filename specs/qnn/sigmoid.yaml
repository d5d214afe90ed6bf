op: Sigmoid
layout: elementwise
inputs:
  input: { rank: 1..=4 }
requires:
  - is_float(dtype(input))
fallback:
  # At rank 5, the HTP moves it next to the op before, where it cannot compile it.
  - when: |
      let is_moved = rank(input) > 4 && !computed_by(input, "ElementWiseNeg");
      precision == fp16 && (is_moved || follows_row_broadcast(input))
    decompose: qnn.Sigmoid(qnn.ElementWiseNeg(qnn.ElementWiseNeg(input)))
quant:
  input: saturates(-12, 12)
  output:
    - fixed(bits = 8, scale = 1.0 / 256, zero_point = 0)
    - fixed(bits = 16, scale = 1.0 / 65536, zero_point = 0)
support:
  - { input: [float, q8, q16] }
