- op: complex::polar(Tensor abs, Tensor angle) -> (Tensor, Tensor)
  rules:
    - decompose: (abs * aten.cos(angle), abs * aten.sin(angle))
  cases:
    - rand(2, 3), randn(2, 3) * 2

- op: complex::abs(Tensor self, Tensor self_imag) -> Tensor
  rules:
    - decompose: aten.hypot(self, self_imag)
  cases:
    - randn(2, 3), randn(2, 3)
    - randn(6) * 300, randn(6) * 300

- op: complex::angle(Tensor self, Tensor self_imag) -> Tensor
  rules:
    - decompose: aten.atan2(self_imag, self)
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::exp(Tensor self, Tensor self_imag) -> (Tensor, Tensor)
  rules:
    - decompose: complex.polar(aten.exp(self), self_imag)
  cases:
    - randn(2, 3), randn(2, 3)
