- form: with_16_bit_activations
  doc: A node of 8 bits at w8a16.
  cost: 5
  when: activation_bits == 8
  precision: w8a16
  cases:
    - qnn.Tanh(randn(3, 4))

- form: with_16_bit_weights
  doc: A quantized node at w16a16.
  cost: 6
  when: quantized && operands(matched).any(|operand| is_constant(operand))
  precision: w16a16
  cases:
    - qnn.FullyConnected(randn(6, 8), constant(randn(5, 8)))

- form: in_fp16
  doc: A quantized node in fp16, on a SoC that has it.
  cost: 7
  precision: fp16
  cases:
    - qnn.Tanh(randn(3, 4))
