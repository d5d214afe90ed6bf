- op: complex::add.Tensor(Tensor self, Tensor? self_imag, Tensor other, Tensor? other_imag, *, Scalar alpha=1) -> (Tensor, Tensor)
  rules:
    - decompose: |
        let real = aten.add.Tensor(self, other, alpha = alpha);
        (real, expand(cast(aten.add.Tensor(or_zero(self_imag), or_zero(other_imag), alpha = alpha), dtype(real)), shape(real)))
  cases:
    - randn(2, 3), randn(2, 3), randn(3), randn(3), alpha = 2
    - randn(2, 3), randn(2, 3), randn(3), None
    - randn(3), None, randn(2, 1), randn(2, 1)

- op: complex::sub.Tensor(Tensor self, Tensor? self_imag, Tensor other, Tensor? other_imag, *, Scalar alpha=1) -> (Tensor, Tensor)
  rules:
    - decompose: complex.add.Tensor(self, self_imag, other, other_imag, alpha = -alpha)
  cases:
    - randn(2, 3), randn(2, 3), randn(3), randn(3)

- op: complex::mul.Tensor(Tensor self, Tensor? self_imag, Tensor other, Tensor? other_imag) -> (Tensor, Tensor)
  rules:
    - when: other_imag.is_none()
      decompose: (self * other, self_imag.unwrap() * other)
    - when: self_imag.is_none()
      decompose: (self * other, self * other_imag.unwrap())
    - decompose: |
        let (b, d) = (self_imag.unwrap(), other_imag.unwrap());
        (self * other - b * d, self * d + b * other)
  cases:
    - randn(2, 3), randn(2, 3), randn(3), randn(3)
    - randn(2, 3), randn(2, 3), randn(3), None
    - randn(3), None, randn(2, 1), randn(2, 1)

- op: complex::div.Tensor(Tensor self, Tensor? self_imag, Tensor other, Tensor? other_imag) -> (Tensor, Tensor)
  rules:
    - when: other_imag.is_none()
      decompose: (self / other, self_imag.unwrap() / other)
    - decompose: |
        // The square of the magnitude could leave the range of fp16.
        let magnitude = complex.abs(other, other_imag.unwrap());
        let (real, imag) = complex.mul.Tensor(self, self_imag, other / magnitude, -other_imag.unwrap() / magnitude);
        (real / magnitude, imag / magnitude)
  cases:
    - randn(2, 3), randn(2, 3), rand(3) + 1, randn(3)
    - randn(2, 3), randn(2, 3), rand(3) + 1, None

- fn: "or_zero(imaginary: Tensor?) -> Tensor"
  body: if let Some(given) = imaginary { given } else { 0 }
