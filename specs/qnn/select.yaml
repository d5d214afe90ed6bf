op: ElementWiseSelect
layout: elementwise
inputs:
  condition: {}
  then: {}
  otherwise: { like: then }
outputs:
  output: { dtype: dtype(then) }
requires:
  - dtype(condition) == bool
fallback:
  # These releases read past the end of an integer operand that should broadcast.
  - when: "!is_float(dtype(then)) && [then, otherwise].any(|it| shape(it) != shape(condition))"
    sdk: "<2.48"
    decompose: |
      let sizes = broadcast(shape(condition), broadcast(shape(then), shape(otherwise)));
      qnn.ElementWiseSelect(expand(condition, sizes), expand(then, sizes), expand(otherwise, sizes))
quant:
  then: clips_to(output)
  otherwise: clips_to(output)
support:
  - { then: [float, q8, q16, i32], condition: bool }
