# Each transform is a product with a constant matrix, which the HTP does faster than butterflies.

- op: complex::fft_fftn(Tensor self, Tensor? self_imag, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: along_each(Complex(self, self_imag), lengths_of(self, s, dim), Way(Direction.forward, scaling(norm, Direction.forward))).parts()
  cases:
    - randn(2, 6), randn(2, 6)
    - randn(3, 4, 5), None, s = [2, 6], norm = "ortho"

- op: complex::fft_ifftn(Tensor self, Tensor? self_imag, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: along_each(Complex(self, self_imag), lengths_of(self, s, dim), Way(Direction.inverse, scaling(norm, Direction.inverse))).parts()
  cases:
    - randn(2, 6), randn(2, 6), dim = [0]
    - randn(2, 6), randn(2, 6), norm = "forward"

- op: complex::fft_rfftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: half_spectrum(self, lengths_of(self, s, dim), scaling(norm, Direction.forward)).parts()
  cases:
    - randn(3, 6)
    - randn(2, 3, 5), s = [-1, 7], norm = "forward"

- op: complex::fft_irfftn(Tensor self, Tensor? self_imag, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  rules:
    - decompose: |
        let axes = lengths_of(self, s, dim);
        let is_given = s.map(|sizes| sizes[-1] != -1).unwrap_or(false);
        let last = Axis(axes[-1].dim, if is_given { axes[-1].length } else { 2 * (axes[-1].length - 1) });
        real_signal(Complex(self, self_imag), axes.replace(-1, last), scaling(norm, Direction.inverse))
  cases:
    - randn(2, 6), randn(2, 6)
    - randn(2, 6), randn(2, 6), s = [3, 7], norm = "ortho"

- op: complex::fft_fft(Tensor self, Tensor? self_imag, SymInt? n=None, int dim=-1, str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: complex.fft_fftn(self, self_imag, n.map(|length| [length]), [dim], norm)
  cases:
    - randn(2, 6), randn(2, 6), n = 8

- op: complex::fft_fft2(Tensor self, Tensor? self_imag, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: complex.fft_fftn(self, self_imag, s, dim, norm)
  cases:
    - randn(2, 6), randn(2, 6)

- op: complex::fft_ifft(Tensor self, Tensor? self_imag, SymInt? n=None, int dim=-1, str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: complex.fft_ifftn(self, self_imag, n.map(|length| [length]), [dim], norm)
  cases:
    - randn(2, 6), randn(2, 6), n = 8

- op: complex::fft_ifft2(Tensor self, Tensor? self_imag, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: complex.fft_ifftn(self, self_imag, s, dim, norm)
  cases:
    - randn(2, 6), randn(2, 6)

- op: complex::fft_rfft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: complex.fft_rfftn(self, n.map(|length| [length]), [dim], norm)
  cases:
    - randn(2, 6), n = 8

- op: complex::fft_rfft2(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None) -> (Tensor, Tensor)
  rules:
    - decompose: complex.fft_rfftn(self, s, dim, norm)
  cases:
    - randn(2, 4, 6)

- op: complex::fft_irfft(Tensor self, Tensor? self_imag, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  rules:
    - decompose: complex.fft_irfftn(self, self_imag, n.map(|length| [length]), [dim], norm)
  cases:
    - randn(2, 6), randn(2, 6), n = 8

- op: complex::fft_irfft2(Tensor self, Tensor? self_imag, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None) -> Tensor
  rules:
    - decompose: complex.fft_irfftn(self, self_imag, s, dim, norm)
  cases:
    - randn(2, 6), randn(2, 6)

- op: complex::_fft_c2c(Tensor self, Tensor? self_imag, SymInt[] dim, int normalization, bool forward) -> (Tensor, Tensor)
  rules:
    - decompose: |
        let way = Way(if forward { Direction.forward } else { Direction.inverse }, Scaling(normalization));
        along_each(Complex(self, self_imag), lengths_of(self, None, dim), way).parts()
  cases:
    - randn(2, 6), randn(2, 6), [1], 0, true
    - randn(2, 6), randn(2, 6), [0, 1], 2, false

- op: complex::_fft_r2c(Tensor self, int[] dim, int normalization, bool onesided) -> (Tensor, Tensor)
  rules:
    - when: onesided
      decompose: half_spectrum(self, lengths_of(self, None, dim), Scaling(normalization)).parts()
    - decompose: complex._fft_c2c(self, None, dim, normalization, true)
  cases:
    - randn(2, 6), [1], 1, true
    - randn(2, 5), [1], 0, false

- op: complex::_fft_c2r(Tensor self, Tensor? self_imag, int[] dim, int normalization, SymInt last_dim_size) -> Tensor
  rules:
    - decompose: |
        let axes = lengths_of(self, None, dim).replace(-1, Axis(dim[-1], last_dim_size));
        real_signal(Complex(self, self_imag), axes, Scaling(normalization))
  cases:
    - randn(2, 4), randn(2, 4), [1], 2, 7

- modes: Direction(forward, inverse)
- modes: Scaling(none, by_root, by_length)
- modes: Norm(backward, ortho, forward)
- record: "Way(direction: Direction, scaling: Scaling)"
- record: "Complex(real: Tensor, imag: Tensor?)"

- record: "Axis(dim: int, length: int)"
  doc: An axis, and the length of the signal along it. The tensor is cut or padded with zeros to that.

- fn: "parts(z: Complex) -> (Tensor, Tensor)"
  body: (z.real, z.imag.unwrap_or(aten.zeros_like(z.real)))

- fn: "lengths_of(x: Tensor, sizes: [int]?, dims: [int]?) -> [Axis]"
  doc: By default, the last axes that have sizes, or else all.
  body: |
    let dims = dims.unwrap_or(rank(x) - len(sizes.unwrap_or(shape(x)))..rank(x));
    let sizes = zip(dims, sizes.unwrap_or(repeat(-1, len(dims))));
    sizes.map(|(dim, given)| Axis(dim, if given == -1 { size(x, dim) } else { given }))

- fn: "scaling(norm: str?, direction: Direction) -> Scaling"
  body: |
    match Norm(norm.unwrap_or("backward")) {
      ortho => Scaling.by_root,
      backward => if direction == Direction.inverse { Scaling.by_length } else { Scaling.none },
      forward => if direction == Direction.forward { Scaling.by_length } else { Scaling.none },
    }

- fn: "along_each(z: Complex, axes: [Axis], way: Way) -> Complex"
  body: axes.fold(z, |z, axis| transformed(z, axis, repeat(1, axis.length), axis.length, way))

- fn: "half_spectrum(x: Tensor, axes: [Axis], scaling: Scaling) -> Complex"
  doc: Of a real signal. The other half of the last axis would mirror this one.
  body: |
    let (last, way) = (axes[-1], Way(Direction.forward, scaling));
    along_each(transformed(Complex(x, None), last, repeat(1, last.length), last.length / 2 + 1, way), axes[..-1], way)

- fn: "real_signal(z: Complex, axes: [Axis], scaling: Scaling) -> Tensor"
  doc: From half of its spectrum. A bin counts twice, for its mirror image, unless it is its own.
  body: |
    let (last, way) = (axes[-1], Way(Direction.inverse, scaling));
    let counts = (0..last.length / 2 + 1).map(|bin| if 2 * bin % last.length == 0 { 1 } else { 2 });
    transformed(along_each(z, axes[..-1], way), last, counts, last.length, way).real

- fn: "transformed(z: Complex, axis: Axis, counts: [int], outputs: int, way: Way) -> Complex"
  doc: The first `outputs` terms of a transform, in which each input counts so many times.
  body: |
    let (n, counts) = (axis.length, counts[..size(z.real, axis.dim)]);
    let turn = match way.direction { forward => -2 * pi, inverse => 2 * pi };
    let angles = (0..outputs).map(|bin| (0..len(counts)).map(|at| turn * (bin * at % n) / n));
    let phases = qnn.Reshape(vector(angles.flatten()), [outputs, len(counts)]);
    let gains = vector(counts) / match way.scaling { none => 1, by_root => sqrt(n), by_length => n };
    let (cosines, sines) = (qnn.ElementWiseCos(phases) * gains, qnn.ElementWiseSin(phases) * gains);
    let (real, imag) = (weighted(z.real, cosines, axis.dim), weighted(z.real, sines, axis.dim));
    if let Some(other) = z.imag {
      Complex(real - weighted(other, sines, axis.dim), imag + weighted(other, cosines, axis.dim))
    } else {
      Complex(real, imag)
    }

- fn: "weighted(x: Tensor, weights: Tensor, dim: int) -> Tensor"
  doc: For each row of the weights, its product with the start of that axis.
  body: |
    let signal = move_axis(part(as_float(x), wrap_dim(x, dim), 0, size(weights, 1)), dim, -1);
    move_axis(aten.linear(signal, cast(weights, dtype(signal))), -1, dim)
