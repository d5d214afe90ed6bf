op: ElementWiseAdd
layout: elementwise
commutative: true
inputs:
  lhs: {}
  rhs: { like: lhs }
fallback:
  # The HTP takes it for the bias of a transposed convolution, and gets a quantized one wrong.
  - when: precision != fp16 && (acts_as_bias(rhs, lhs) || acts_as_bias(lhs, rhs))
    decompose: |
      let (layer, bias) = if acts_as_bias(rhs, lhs) { (lhs, rhs) } else { (rhs, lhs) };
      qnn.ElementWiseSubtract(layer, qnn.ElementWiseNeg(bias))
support:
  - { lhs: [float, q8, q16, i32] }
