- op: aten::arange.start_step(Scalar start, Scalar end, Scalar step=1, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  let:
    result: dtype.unwrap_or(if [start, end, step].any(|x| is_float(dtype(x))) { f32 } else { i64 })
    length: int(ceil((float(end) - float(start)) / float(step)))
  rules:
    - when: is_float(result)
      decompose: cast(vector((0..length).map(|i| float(start) + i * float(step))), result)
    - decompose: cast(vector((0..length).map(|i| int(start) + i * int(step))), result)
  cases:
    - 1, 10, 4
    - 5, -4, -2, dtype = i32
    - -1, 1, 0.3
    - 0, 6, 2, dtype = f32

- op: aten::arange.start(Scalar start, Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: aten.arange.start_step(start, end, 1, dtype = dtype)
  cases:
    - -2, 3
    - 0.5, 4

- op: aten::arange(Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: aten.arange.start(0, end, dtype = dtype)
  cases:
    - 5
    - 2.5
    - 4, dtype = f32
