- op: aten::grid_sampler_3d(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  rules:
    - when: precision != fp16
      reject: the HTP samples only images, and a quantized grid cannot become indices; use the precision fp16
    - decompose: sample_grid(input, grid, interpolation_mode, padding_mode, align_corners)
  cases:
    - randn(2, 2, 3, 4, 5), (rand(2, 2, 3, 2, 3) * 16 - 8).round() / 4 + 0.03125, 0, 0, false
    - randn(2, 2, 3, 4, 5), (rand(2, 2, 3, 2, 3) * 16 - 8).round() / 4 + 0.03125, 0, 2, false
    - randn(2, 2, 3, 4, 5), (rand(2, 2, 3, 2, 3) * 16 - 8).round() / 4 + 0.03125, 1, 0, true
