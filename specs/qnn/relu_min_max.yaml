# Clamps floats. Either bound may be infinite.
op: ReluMinMax
layout: elementwise
inputs:
  input: {}
params:
  min_value: { type: f32 }
  max_value: { type: f32 }
requires:
  - is_float(dtype(input))
fallback:
  # Quantized, the HTP may drop a clamp whose output has a wider encoding, unless a layer absorbs it.
  - when: |
      let layers = ["Conv2d", "Conv3d", "DepthWiseConv2d", "FullyConnected", "TransposeConv2d"];
      precision != fp16 && !sources(input, ["Reshape"]).any(|it| layers.any(|op| computed_by(it, op)))
    decompose: |
      let raised = if min_value > -inf { qnn.ElementWiseMaximum(input, number_as(input, min_value)) } else { input };
      if max_value < inf { qnn.ElementWiseMinimum(raised, number_as(input, max_value)) } else { raised }
  # It clamps by narrowing an encoding, which always holds zero.
  - when: precision != fp16 && min_value > 0
    decompose: |
      let least = number_as(input, min(min_value, max_value));
      qnn.ElementWiseMaximum(qnn.ReluMinMax(input, 0, max_value), least)
  - when: precision != fp16 && max_value < 0
    decompose: qnn.ElementWiseMinimum(qnn.ReluMinMax(input, min_value, 0), number_as(input, max_value))
quant:
  input: clips_to(output)
support:
  - { input: [float, q8, q16] }
