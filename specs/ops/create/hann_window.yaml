- op: aten::hann_window.periodic(int window_length, bool periodic, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  let:
    period: if periodic { window_length } else { window_length - 1 }
  rules:
    - when: window_length <= 1
      decompose: aten.ones([window_length], dtype = dtype)
    - decompose: cast_or_keep(0.5 - aten.cos(vector(0..window_length) * (2 * pi / period)) * 0.5, dtype)
  cases:
    - 8, true
    - 7, false
    - 1, true

- op: aten::hann_window(int window_length, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  ignore:
    layout, device, pin_memory: placement does not change values
  rules:
    - decompose: aten.hann_window.periodic(window_length, true, dtype = dtype)
  cases:
    - 6
