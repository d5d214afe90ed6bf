- op: aten::max_pool2d(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0, int[2] dilation=1, bool ceil_mode=False) -> Tensor
  let:
    window: for_each_axis(kernel_size, 2)
  rules:
    - when: ceil_mode || dilation.any(|step| step > 1) || rank(self) != 4
      reject: only batched, undilated windows that end inside the padding are supported
    - decompose: |
        let steps = if stride.is_empty() { window } else { for_each_axis(stride, 2) };
        let pads = for_each_axis(padding, 2).map(|pad| [pad, pad]);
        qnn.PoolMax2d(channels_last(self), window, steps, pads).channels_first()
  quant:
    output: same_as(self)
  cases:
    - -rand(1, 4, 7, 9) - 0.5, [3, 3], stride = [2, 2], padding = [1, 1]
    - randn(2, 3, 4, 6), [2]
    - { args: "randn(1, 2, 5, 5), [2, 2], ceil_mode = true", rejects: undilated }
