- op: aten::cummax(Tensor self, int dim) -> (Tensor values, Tensor indices)
  rules:
    - decompose: running_extremes(self, dim, Extreme.largest)
  cases:
    - randn(2, 7), dim = -1
    - randint(3, [6, 2]), dim = 0
    - randn(), dim = 0

- op: aten::cummin(Tensor self, int dim) -> (Tensor values, Tensor indices)
  rules:
    - decompose: running_extremes(self, dim, Extreme.smallest)
  cases:
    - randn(5, 3), dim = 0
    - randbool(2, 5), dim = 1

- modes: Extreme(largest, smallest)

- fn: "running_extremes(x: Tensor, dim: int, kept: Extreme) -> (Tensor, Tensor)"
  doc: With their indices, the last of equals. Each step doubles the stretch that an element has seen.
  body: |
    let (axis, length) = (wrap_dim(x, dim), size(x, dim));
    let places = if rank(x) == 0 { full([], 0, i64) } else { along_axis(vector(0..length), axis, x) };
    let shifts = (0..31).map(|step| int(pow(2, step))).filter(|shift| shift < length);
    shifts.fold((x, expand(places, shape(x))), |(values, indices), shift| {
      let earlier = delayed(values, axis, shift);
      let wins = match kept { largest => earlier > values, smallest => earlier < values };
      let best = match kept { largest => aten.maximum(values, earlier), smallest => aten.minimum(values, earlier) };
      (best, choose(wins, delayed(indices, axis, shift), indices))
    })

- fn: "delayed(x: Tensor, axis: int, shift: int) -> Tensor"
  doc: Each element is the one so many places before it, or itself if there is none.
  body: join([part(x, axis, 0, shift), part(x, axis, 0, size(x, axis) - shift)], axis)
