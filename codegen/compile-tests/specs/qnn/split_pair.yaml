# Every kind of input and param, under names that Rust or the generated code has a use for.
op: Option
vendor_name: SplitPair
inputs:
  input: { rank: 1..=4 }
  b: { optional: true, like: input, constant: true }
  rest: { variadic: true, optional: true, own_layout: true }
params:
  type: { type: u32, role: axis, default: 0 }
  first_shape: { type: shape }
  pads: { type: "u32[][]", role: per_axis, untouched: [0, size], default: "[]" }
  N: { type: element, default: 1 }
  to: { type: dtype, default: f32 }
  mode: { type: i32, fixed: -1 }
  slope: { type: f32, fixed: 1.0 / 4 }
outputs:
  first: { shape: "first_shape + [1]", dtype: to }
  second: { shape: first_shape }
requires: type < rank(input)
fallback:
  - when: unsupported && b.is_none()
    decompose: (input, input * N)
quant:
  first: [same_as(input)]
  second: covers(-1, 1)
support:
  - { input: [float, q8], arch: ">=V73", sdk: ">=2.25, <2.50" }
