- op: aten::_adaptive_avg_pool2d_backward(Tensor grad_output, Tensor self) -> Tensor
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(1, 1, 1), randn(1, 2, 2)", rejects: gradients }

- op: aten::avg_pool2d_backward(Tensor grad_output, Tensor self, int[2] kernel_size, int[2] stride, int[2] padding, bool ceil_mode, bool count_include_pad, int? divisor_override) -> Tensor
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(1, 1, 1), randn(1, 2, 2), [2, 2], [2, 2], [0, 0], false, true, None", rejects: gradients }

- op: aten::convolution_backward(Tensor grad_output, Tensor input, Tensor weight, SymInt[]? bias_sizes, SymInt[] stride, SymInt[] padding, SymInt[] dilation, bool transposed, SymInt[] output_padding, SymInt groups, bool[3] output_mask) -> (Tensor, Tensor, Tensor)
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(1, 1, 2), randn(1, 1, 2), randn(1, 1, 1), [1], [1], [0], [1], false, [0], 1, [true, true, true]", rejects: gradients }

- op: aten::embedding_dense_backward(Tensor grad_output, Tensor indices, SymInt num_weights, SymInt padding_idx, bool scale_grad_by_freq) -> Tensor
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(2, 3), randint(4, [2]), 4, -1, false", rejects: gradients }

- op: aten::max_pool2d_with_indices_backward(Tensor grad_output, Tensor self, int[2] kernel_size, int[2] stride, int[2] padding, int[2] dilation, bool ceil_mode, Tensor indices) -> Tensor
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(1, 1, 1), randn(1, 2, 2), [2, 2], [2, 2], [0, 0], [1, 1], false, tensor([[[0]]])", rejects: gradients }

- op: aten::native_group_norm_backward(Tensor grad_out, Tensor input, Tensor mean, Tensor rstd, Tensor? weight, SymInt N, SymInt C, SymInt HxW, int group, bool[3] output_mask) -> (Tensor, Tensor, Tensor)
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(1, 2, 3), randn(1, 2, 3), randn(1, 1), rand(1, 1), randn(2), 1, 2, 3, 1, [true, true, true]", rejects: gradients }

- op: aten::native_layer_norm_backward(Tensor grad_out, Tensor input, SymInt[] normalized_shape, Tensor mean, Tensor rstd, Tensor? weight, Tensor? bias, bool[3] output_mask) -> (Tensor, Tensor, Tensor)
  rules:
    - reject: it computes gradients, and only inference is compiled; export the forward pass alone
  cases:
    - { args: "randn(2, 3), randn(2, 3), [3], randn(2, 1), rand(2, 1), randn(3), randn(3), [true, true, true]", rejects: gradients }
