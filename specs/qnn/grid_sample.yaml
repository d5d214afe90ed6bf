# PyTorch's `grid_sampler_2d`, on [N, H, W, C].
op: GridSample
inputs:
  input: { rank: 4 }
  grid: { rank: 4, like: input }
params:
  # 0 is bilinear, and 1 nearest.
  mode: { type: u32 }
  # 0 is zeros, 1 border, and 2 reflection.
  padding_mode: { type: u32 }
  align_corners: { type: bool }
outputs:
  output:
    shape: shape(grid).replace(3, size(input, 3))
requires:
  - rank(input) == 4 && is_float(dtype(input)) && are_sizes(shape(input)[1..3], 2, 1)
  - rank(grid) == 4 && size(grid, 0) == size(input, 0) && size(grid, 3) == 2
  - mode >= 0 && mode <= 1 && padding_mode >= 0 && padding_mode <= 2
quant:
  output: same_as(input)
support:
  - { input: [float, q8, q16] }
samples:
  - uniform(-4, 4, [2, 6, 4, 8]), cycle([-1.25, 0.125, 0.5, -0.5, 1.125, 0.875, -0.875], [2, 3, 5, 2]), mode = 0, padding_mode = 0, align_corners = false
  - uniform(-4, 4, [2, 6, 4, 8]), cycle([-1.25, 0.125, 0.5, -0.5, 1.125, 0.875, -0.875], [2, 3, 5, 2]), mode = 0, padding_mode = 1, align_corners = true
  - uniform(-4, 4, [2, 6, 4, 8]), cycle([-1.25, 0.125, 0.5, -0.5, 1.125, 0.875, -0.875], [2, 3, 5, 2]), mode = 0, padding_mode = 2, align_corners = false
  - uniform(-4, 4, [2, 6, 4, 8]), cycle([-1.25, 0.125, 0.5, -0.5, 1.125, 0.875, -0.875], [2, 3, 5, 2]), mode = 1, padding_mode = 0, align_corners = true
