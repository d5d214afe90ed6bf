- op: aten::atan2(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: |
        let (y, x) = promoted_floats(self, other);
        let (rise, run) = (aten.abs(y), aten.abs(x));
        let octant = aten.atan(smaller_over_larger(rise, run));
        let quadrant = choose(rise > run, pi / 2 - octant, octant);
        let half = choose(x < 0, pi - quadrant, quadrant);
        choose(y < 0, -half, half)
  cases:
    - randn(4, 4), randn(4)
    - tensor([-2, 0, 3]), tensor([[-1], [0], [5]])

- op: aten::atan2.out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)
  rules:
    - decompose: cast(aten.atan2(self, other), dtype(out))
  cases:
    - randn(2, 3), randn(3), out = aten.clone(randn(2, 3))
