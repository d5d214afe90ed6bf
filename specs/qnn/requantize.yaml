# Rounds to an encoding that the model itself brings, with codes from 0 to `last_code`. Quantized,
# its output has that encoding, and it becomes a Convert if its input has another.
op: Requantize
vendor_name: Convert
layout: elementwise
inputs:
  input: {}
params:
  scale: { type: f32 }
  zero_point: { type: u32 }
  last_code: { type: u32 }
requires:
  - is_float(dtype(input)) && scale > 0
  - zero_point >= 0 && zero_point <= last_code && last_code <= 65535
fallback:
  - when: "!quantized"
    decompose: |
      let steps = qnn.ElementWiseRound(input * (1 / scale));
      qnn.ReluMinMax(steps, -zero_point, last_code - zero_point) * scale
quant:
  input: clips_to(output)
support:
  - { input: [q8, q16] }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), scale = 0.015625, zero_point = 128, last_code = 255
cases:
  - tensor([-9.0, -0.375, 1.0, 9.0]), scale = 0.125, zero_point = 30, last_code = 63
