- op: aten::grid_sampler(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  rules:
    - when: rank(input) == 4
      decompose: aten.grid_sampler_2d(input, grid, interpolation_mode, padding_mode, align_corners)
    - decompose: sample_grid(input, grid, interpolation_mode, padding_mode, align_corners)
  cases:
    - randn(1, 2, 4, 5), rand(1, 3, 3, 2) * 2 - 1, 0, 0, false
    - randn(1, 2, 3, 3, 4), rand(1, 2, 2, 3, 3) * 2 - 1, 0, 1, true
