- op: aten::histc(Tensor self, int bins=100, Scalar min=0, Scalar max=0) -> Tensor
  rules:
    - when: min >= max
      reject: its range would depend on the data; give `min` and `max`
    - decompose: |
        let x = reshape(self, [-1, 1]);
        let edges = (0..bins).map(|bin| float(min) + (max - min) * float(bin) / bins);
        let reached = (x >= vector(edges)) & (x <= max);
        let from_each = aten.sum.dim_IntList(reached, [0]);
        cast(from_each - qnn.Pad(part(from_each, 0, 1, bins), [[0, 1]]), dtype(self))
  cases:
    - randint(4, [12]).to(f32), 4, 0, 3
    - tensor([[-3.0, -1.0, 0.25], [0.75, 1.0, 2.0]]), 4, -1, 1
    - { args: "randn(4)", rejects: depend on the data }
