- op: aten::affine_grid_generator(Tensor theta, SymInt[] size, bool align_corners) -> Tensor
  rules:
    - decompose: |
        let lengths = size[2..];
        let columns = enumerate(lengths).reversed().map(|(at, length)| {
          let span = max(length - int(align_corners), 1);
          let places = vector((0..length).map(|place| float(2 * place + 1 - length) / span));
          qnn.Reshape(places, [length] + repeat(1, len(lengths) - at)).expand(lengths + [1])
        });
        let points = as_rows(join(columns + [full(lengths + [1], 1, f32)], len(lengths)));
        let grid = qnn.MatMul(cast(points, dtype(theta)), theta, transpose_in1 = true);
        qnn.Reshape(grid, size[..1] + lengths + [len(lengths)])
  cases:
    - randn(2, 2, 3), [2, 3, 4, 5], false
    - randn(1, 2, 3), [1, 1, 1, 3], true
    - randn(2, 3, 4), [2, 1, 2, 3, 4], true
