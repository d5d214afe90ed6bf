- op: aten::rnn_tanh.input(Tensor input, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor)
  rules:
    - when: train && dropout != 0 && num_layers > 1
      reject: a dropout of {dropout} is random; export the model in eval mode
    - decompose: |
        let all = unroll(Network(Cell.tanh, params, has_biases, num_layers, bidirectional), input, [hx], batch_first);
        (all.outputs, all.state[0])
  cases:
    - |
      randn(2, 3, 4), randn(4, 2, 3), [
        constant(randn(3, 4) / 2), constant(randn(3, 3) / 2), constant(randn(3) / 2), constant(randn(3) / 2),
        constant(randn(3, 4) / 2), constant(randn(3, 3) / 2), constant(randn(3) / 2), constant(randn(3) / 2),
        constant(randn(3, 6) / 2), constant(randn(3, 3) / 2), constant(randn(3) / 2), constant(randn(3) / 2),
        constant(randn(3, 6) / 2), constant(randn(3, 3) / 2), constant(randn(3) / 2), constant(randn(3) / 2),
      ], true, 2, 0.0, false, true, true
    - rejects: is random
      args: |
        randn(1, 2, 4), randn(2, 2, 3), [
          constant(randn(3, 4) / 2), constant(randn(3, 3) / 2),
          constant(randn(3, 3) / 2), constant(randn(3, 3) / 2),
        ], false, 2, 0.5, true, false, false

- op: aten::rnn_tanh_cell(Tensor input, Tensor hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None, Tensor? b_hh=None) -> Tensor
  rules:
    - decompose: next_state(Cell.tanh, aten.linear(input, w_ih, b_ih), [hx], w_hh, b_hh)[0]
  cases:
    - |
      randn(2, 4), randn(2, 3),
      constant(randn(3, 4) / 2), constant(randn(3, 3) / 2), constant(randn(3) / 2), constant(randn(3) / 2)
