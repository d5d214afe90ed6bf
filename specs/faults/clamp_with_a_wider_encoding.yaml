fault: clamp_with_a_wider_encoding
doc: It may drop a clamp whose output has a wider encoding, unless a layer absorbs the clamp.
occurs:
  - { precision: [w8a16, w16a16, w4a16] }
match: qnn.ReluMinMax(x, low, high)
when: "!can_absorb_clamp(x)"
workaround: clamped_in_steps(x, low, high)
reproducers:
  - |
    let clamped = qnn.ReluMinMax(qnn.ElementWiseMultiply(randn(2, 8, 6, 6), constant(tensor(1.1))), -0.5, 0.5);
    qnn.Concat([clamped, qnn.Tanh(randn(2, 8, 6, 6) * 9)], 1)
