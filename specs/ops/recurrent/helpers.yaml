# `cell` is "lstm", "gru", "tanh" or "relu". A state is `[hidden]`, or `[hidden, memory]` in an LSTM.

- fn: "gate_of(gates: Tensor, index: int, of: int) -> Tensor"
  doc: One of so many equal parts of the last axis.
  body: |
    let width = size(gates, -1) / of;
    part(gates, rank(gates) - 1, index * width, (index + 1) * width)

- fn: "recurrent_step(cell: str, fed: Tensor, state: [Tensor], weight: Tensor, bias: Tensor?) -> [Tensor]"
  doc: The next state of a cell. `fed` is the input, already projected.
  body: |
    let recalled = aten.linear(state[0], weight, bias);
    if cell == "lstm" {
      let gates = fed + recalled;
      let open = [0, 1, 3].map(|index| qnn.Sigmoid(gate_of(gates, index, 4)));
      let memory = open[1] * state[1] + open[0] * qnn.Tanh(gate_of(gates, 2, 4));
      [open[2] * qnn.Tanh(memory), memory]
    } else if cell == "gru" {
      let open = [0, 1].map(|index| qnn.Sigmoid(gate_of(fed, index, 3) + gate_of(recalled, index, 3)));
      let fresh = qnn.Tanh(gate_of(fed, 2, 3) + open[0] * gate_of(recalled, 2, 3));
      [fresh + open[1] * (state[0] - fresh)]
    } else if cell == "tanh" {
      [qnn.Tanh(fed + recalled)]
    } else {
      [qnn.Relu(fed + recalled)]
    }

- fn: "recurrent_pass(cell: str, x: Tensor, start: [Tensor], params: [Tensor], has_biases: bool, backwards: bool) -> (Tensor, [Tensor])"
  doc: Unrolls one direction of one layer over [time, batch, features]. Gives its outputs and its last state.
  body: |
    let (steps, batch) = (size(x, 0), size(x, 1));
    let biases = [2, 3].map(|at| if has_biases { params[at] } else { None });
    let has_projection = len(params) % 2 == 1;
    let fed = aten.linear(as_rows(x), params[0], biases[0]);
    let times = if backwards { (0..steps).reversed() } else { 0..steps };
    let states = times.fold([start], |so_far, time| {
      let now = part(fed, 0, time * batch, (time + 1) * batch);
      let next = recurrent_step(cell, now, so_far[-1], params[1], biases[1]);
      so_far + [if has_projection { next.replace(0, aten.linear(next[0], params[-1])) } else { next }]
    });
    let outputs = qnn.Concat(times.map(|time| states[time + 1][0]), 0);
    (qnn.Reshape(outputs, [steps, batch, size(outputs, 1)]), states[-1])

- fn: "recurrent_layers(cell: str, input: Tensor, starts: [Tensor], params: [Tensor], has_biases: bool, layers: int, bidirectional: bool, batch_first: bool) -> (Tensor, [Tensor])"
  doc: A whole recurrent network. Gives the outputs of its last layer, and the last states of all layers, stacked.
  body: |
    let directions = 1 + int(bidirectional);
    let each = len(params) / (layers * directions);
    let sequence = if batch_first { move_axis(input, 0, 1) } else { input };
    let (outputs, ends) = (0..layers).fold((sequence, repeat(starts, 0)), |(x, so_far), layer| {
      let passes = (0..directions).map(|direction| {
        let at = layer * directions + direction;
        let start = starts.map(|stacked| as_rows(part(stacked, 0, at, at + 1)));
        recurrent_pass(cell, x, start, params[at * each..(at + 1) * each], has_biases, direction == 1)
      });
      (qnn.Concat(passes.map(|pass| pass.0), 2), so_far + passes.map(|pass| pass.1))
    });
    let stacked = enumerate(starts).map(|(at, start)| qnn.Reshape(qnn.Concat(ends.map(|end| end[at]), 0), shape(start)));
    (if batch_first { move_axis(outputs, 0, 1) } else { outputs }, stacked)
