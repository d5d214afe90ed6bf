- op: aten::linspace(Scalar start, Scalar end, int steps, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  let:
    result: dtype.unwrap_or(f32)
    ends: "[start, end].map(|x| if is_float(result) { float(x) } else { float(int(x)) })"
    step: (ends[1] - ends[0]) / max(steps - 1, 1)
    # PyTorch counts the second half back from the end.
    points: |
      (0..steps).map(|i| {
        if i < max(steps / 2, 1) { ends[0] + step * i } else { ends[1] - step * (steps - 1 - i) }
      })
  rules:
    - when: is_float(result)
      decompose: cast(vector(points), result)
    - when: single(step) != step && points[1..-1].any(|point| abs(point - floor(point + 0.5)) < 1e-9)
      reject: a point is within rounding of a whole number, so PyTorch's integer depends on the CPU
    - decompose: cast(vector(points.map(|point| int(point))), result)
  cases:
    - -1, 2.5, 6
    - 3, 9, 1
    - -4.5, 10, 5, dtype = i64
    - { args: "-4, 10, 7, dtype = i64", rejects: depends on the CPU }
