# An op of the namespace `complex` is ATen's op of that name on complex tensors. It takes the imaginary
# part of an argument `x` as `x_imag`, and gives each complex result as its two parts.

- op: complex::view_as_complex(Tensor(a) self) -> (Tensor(a), Tensor(a))
  rules:
    - decompose: (aten.select.int(self, -1, 0), aten.select.int(self, -1, 1))
  cases:
    - randn(3, 4, 2)

- op: complex::view_as_real(Tensor(a) self, Tensor self_imag) -> Tensor(a)
  rules:
    - decompose: aten.stack([self, self_imag], -1)
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::real(Tensor(a) self, Tensor self_imag) -> Tensor(a)
  ignore:
    self_imag: it is the part that is dropped
  rules:
    - decompose: self
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::imag(Tensor(a) self, Tensor self_imag) -> Tensor(a)
  ignore:
    self: it is the part that is dropped
  rules:
    - decompose: self_imag
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::complex(Tensor real, Tensor imag) -> (Tensor, Tensor)
  rules:
    - decompose: |
        let sizes = broadcast(shape(real), shape(imag));
        (expand(real, sizes), expand(imag, sizes))
  cases:
    - randn(2, 3), randn(3)

- op: complex::conj(Tensor(a) self, Tensor self_imag) -> (Tensor(a), Tensor(a))
  rules:
    - decompose: (self, -self_imag)
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::_conj(Tensor(a) self, Tensor self_imag) -> (Tensor(a), Tensor(a))
  rules:
    - decompose: (self, -self_imag)
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::conj_physical(Tensor self, Tensor self_imag) -> (Tensor, Tensor)
  rules:
    - decompose: (self, -self_imag)
  cases:
    - randn(2, 3), randn(2, 3)

- op: complex::resolve_conj(Tensor(a) self, Tensor self_imag) -> (Tensor(a), Tensor(a))
  rules:
    - decompose: (self, self_imag)
  cases:
    - randn(2, 3), randn(2, 3)
