op: Concat
layout: axiswise
inputs:
  inputs: { variadic: true }
params:
  axis: { type: u32, role: axis }
outputs:
  output:
    shape: shape(inputs[0]).replace(axis, inputs.map(|part| size(part, axis)).sum())
    dtype: dtype(inputs[0])
requires:
  - len(inputs) > 0
  - inputs.all(|part| axis >= 0 && axis < rank(part))
  - inputs.all(|part| shape(part).remove(axis) == shape(inputs[0]).remove(axis))
identity_when: inputs[1..].all(|part| size(part, axis) == 0)
fallback:
  # At rank 5, the HTP misplaces quantized parts.
  - when: precision != fp16 && is_float(dtype(inputs[0])) && rank(inputs[0]) > 4
    decompose: |
      let joined = qnn.Concat(inputs.map(|part| qnn.Reshape(part, shape_around(part, axis))), 1);
      qnn.Reshape(joined, shape(inputs[0]).replace(axis, size(joined, 1)))
  # For integers the HTP turns this into the faulty kind of Pad, so the constant goes in front.
  - when: >-
      !is_float(dtype(inputs[0])) && axis > 0 && axis == rank(inputs[0]) - 1
      && inputs.map(|part| is_constant(part)) == [false, true]
    decompose: |
      let (own, added) = (size(inputs[0], axis), size(inputs[1], axis));
      let order = (added..added + own) + (0..added);
      qnn.Gather(qnn.Concat(inputs.reversed(), axis), vector(order), axis)
quant:
  inputs: clips_to(output)
  # The HTP takes parts in other encodings too, and does not always convert them.
  output: same_as(inputs)
support:
  - { inputs: [float, q8, q16, i32, bool] }
