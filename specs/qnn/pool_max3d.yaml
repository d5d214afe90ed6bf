# PoolMax2d with a depth: `input` is [N, D, H, W, C]. The HTP has no such op.
op: PoolMax3d
inputs:
  input: { rank: 5 }
params:
  filter_size: { type: "u32[]" }
  stride: { type: "u32[]" }
  pad_amount: { type: "u32[][]" }
outputs:
  output:
    shape: shape_of_windows(input, filter_size, stride, pad_amount, size(input, -1))
requires:
  - rank(input) == 5
  - windows_fit(input, filter_size, stride, pad_amount)
identity_when: (filter_size + stride).all(|step| step == 1) && padded_axes(pad_amount).is_empty()
fallback:
  - decompose: |
      let (batch, depth, channels) = (size(input, 0), size(input, 1), size(input, 4));
      let planes = qnn.Reshape(input, [batch * depth] + shape(input)[2..]);
      let pooled = qnn.PoolMax2d(planes, filter_size[1..], stride[1..], pad_amount[1..]);
      let area = shape(pooled)[1..3];
      let columns = qnn.Reshape(pooled, [batch, depth, product(area), channels]);
      let result =
        qnn.PoolMax2d(columns, [filter_size[0], 1], [stride[0], 1], [pad_amount[0], [0, 0]]);
      qnn.Reshape(result, shape(result)[..2] + area + [channels])
quant:
  output: same_as(input)
cases:
  - uniform(-4, 4, [2, 3, 4, 5, 6]), filter_size = [3, 2, 3], stride = [2, 1, 2], pad_amount = [[1, 1], [0, 0], [1, 1]]
