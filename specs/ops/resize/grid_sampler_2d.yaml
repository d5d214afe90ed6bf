- op: aten::grid_sampler_2d(Tensor input, Tensor grid, int interpolation_mode, int padding_mode, bool align_corners) -> Tensor
  rules:
    # The HTP has no bicubic mode.
    - when: interpolation_mode == 2
      decompose: sample_grid(input, grid, interpolation_mode, padding_mode, align_corners)
    - decompose: qnn.GridSample(channels_last(input), grid, interpolation_mode, padding_mode, align_corners).channels_first()
  cases:
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 0, 0, true
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 0, 2, false
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 1, 1, false
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 1, 0, true
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 2, 0, false
    - randn(2, 3, 4, 5), (rand(2, 3, 4, 2) * 12 - 6).round() / 4 + 0.03125, 2, 2, true
