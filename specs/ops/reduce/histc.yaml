- op: aten::histc(Tensor self, int bins=100, Scalar min=0, Scalar max=0) -> Tensor
  rules:
    - when: min >= max
      reject: its range would depend on the data; give `min` and `max`
    - when: (float(max) - min) / bins < pow(2.0, -14.0)
      reject: its bins are too narrow for fp16; scale the data and the range up
    - decompose: |
        let x = reshape(self, [-1, 1]);
        let edges = (0..bins).map(|bin| single(float(min) + (max - min) * float(bin) / bins));
        let reached = reaches(x, edges) & (x <= max);
        let from_each = aten.sum.dim_IntList(reached, [0]);
        cast(from_each - qnn.Pad(part(from_each, 0, 1, bins), [[0, 1]]), dtype(self))
  imprecise:
    w8a8: a value within one step of an edge may be counted in the next bin
  cases:
    - randint(4, [12]).to(f32), 4, 0, 3
    - tensor([[-3.0, -1.0, 0.25], [0.75, 1.0, 2.0]]), 4, -1, 1
    - { args: "randn(4)", rejects: depend on the data }
    - tensor([0.199951171875, 0.2001953125, 0.599609375, 0.60009765625, 0.7998046875]), 5, 0, 1
    - { args: "randn(4), 1000, 0, 0.00001", rejects: too narrow }

- fn: "reaches(x: Tensor, edges: [float]) -> Tensor"
  doc: Whether `x` is at least each edge. An edge that was rounded to fp16 would move values into another bin.
  body: |
    let reach = edges.fold(pow(2.0, -4.0), |most, edge| max(most, abs(edge)));
    let step = pow(2.0, float(ceil(ln(reach) / ln(2.0)) - 10));
    let exact = edges.map(|edge| floor(edge / step) * step);
    if quantized {
      x >= vector(edges)
    } else {
      x - vector(exact) >= vector(zip(edges, exact).map(|(edge, part)| edge - part))
    }
