- modes: Cell(lstm, gru, tanh, relu)
  doc: A kind of recurrent cell. Its state is `[hidden]`, or `[hidden, memory]` in an LSTM.

- record: "Network(cell: Cell, params: [Tensor], has_biases: bool, layers: int, bidirectional: bool)"
  doc: A recurrent network, with PyTorch's flat list of the parameters of all its layers.

- record: "Unrolled(outputs: Tensor, state: [Tensor])"
  doc: The outputs at each time, and the last state.

- fn: "unroll(network: Network, input: Tensor, starts: [Tensor], batch_first: bool) -> Unrolled"
  doc: The outputs are those of the last layer, and each part of the state is stacked over all passes.
  body: |
    let sequence = if batch_first { move_axis(input, 0, 1) } else { input };
    let (outputs, passes) = (0..network.layers).fold((sequence, repeat(Unrolled(input, starts), 0)), |(x, earlier), layer| {
      let passes = unroll_layer(network, layer, x, starts);
      (qnn.Concat(passes.map(|pass| pass.outputs), 2), earlier + passes)
    });
    let state = enumerate(starts).map(|(at, start)| {
      qnn.Reshape(qnn.Concat(passes.map(|pass| pass.state[at]), 0), shape(start))
    });
    Unrolled(if batch_first { move_axis(outputs, 0, 1) } else { outputs }, state)

- fn: "unroll_layer(network: Network, layer: int, x: Tensor, starts: [Tensor]) -> [Unrolled]"
  doc: A pass for each direction.
  local: true
  body: |
    let directions = 1 + int(network.bidirectional);
    let each = len(network.params) / (network.layers * directions);
    (0..directions).map(|direction| {
      let at = layer * directions + direction;
      let start = starts.map(|stacked| as_rows(part(stacked, 0, at, at + 1)));
      let params = network.params[at * each..(at + 1) * each];
      unroll_pass(network.cell, x, start, params, network.has_biases, direction == 1)
    })

- fn: "unroll_pass(cell: Cell, x: Tensor, start: [Tensor], params: [Tensor], has_biases: bool, backwards: bool) -> Unrolled"
  doc: One direction of one layer, over [time, batch, features].
  local: true
  body: |
    let (steps, batch) = (size(x, 0), size(x, 1));
    let biases = [2, 3].map(|at| if has_biases { params[at] } else { None });
    let has_projection = len(params) % 2 == 1;
    let fed = aten.linear(as_rows(x), params[0], biases[0]);
    let times = if backwards { (0..steps).reversed() } else { 0..steps };
    let states = times.fold([start], |so_far, time| {
      let now = part(fed, 0, time * batch, (time + 1) * batch);
      let next = next_state(cell, now, so_far[-1], params[1], biases[1]);
      so_far + [if has_projection { next.replace(0, aten.linear(next[0], params[-1])) } else { next }]
    });
    let outputs = qnn.Concat(times.map(|time| states[time + 1][0]), 0);
    Unrolled(qnn.Reshape(outputs, [steps, batch, size(outputs, 1)]), states[-1])

- fn: "next_state(cell: Cell, fed: Tensor, state: [Tensor], weight: Tensor, bias: Tensor?) -> [Tensor]"
  doc: One step of a cell. `fed` is the input, already projected.
  body: |
    let recalled = aten.linear(state[0], weight, bias);
    match cell {
      lstm => lstm_state(fed + recalled, state[1]),
      gru => [gru_state(fed, recalled, state[0])],
      tanh => [qnn.Tanh(fed + recalled)],
      relu => [qnn.Relu(fed + recalled)],
    }

- fn: "lstm_state(gates: Tensor, memory: Tensor) -> [Tensor]"
  local: true
  body: |
    let open = [0, 1, 3].map(|index| qnn.Sigmoid(gate_of(gates, index, 4)));
    let memory = open[1] * memory + open[0] * qnn.Tanh(gate_of(gates, 2, 4));
    [open[2] * qnn.Tanh(memory), memory]

- fn: "gru_state(fed: Tensor, recalled: Tensor, hidden: Tensor) -> Tensor"
  local: true
  body: |
    let open = [0, 1].map(|index| qnn.Sigmoid(gate_of(fed, index, 3) + gate_of(recalled, index, 3)));
    let fresh = qnn.Tanh(gate_of(fed, 2, 3) + open[0] * gate_of(recalled, 2, 3));
    fresh + open[1] * (hidden - fresh)

- fn: "gate_of(gates: Tensor, index: int, of: int) -> Tensor"
  doc: One of so many equal parts of the last axis.
  local: true
  released: true
  body: |
    let width = size(gates, -1) / of;
    part(gates, rank(gates) - 1, index * width, (index + 1) * width)

# Users' specs may call these.

- fn: "recurrent_step(cell: str, fed: Tensor, state: [Tensor], weight: Tensor, bias: Tensor?) -> [Tensor]"
  local: true
  released: true
  body: next_state(Cell(cell), fed, state, weight, bias)

- fn: "recurrent_pass(cell: str, x: Tensor, start: [Tensor], params: [Tensor], has_biases: bool, backwards: bool) -> (Tensor, [Tensor])"
  local: true
  released: true
  body: |
    let pass = unroll_pass(Cell(cell), x, start, params, has_biases, backwards);
    (pass.outputs, pass.state)

- fn: "recurrent_layers(cell: str, input: Tensor, starts: [Tensor], params: [Tensor], has_biases: bool, layers: int, bidirectional: bool, batch_first: bool) -> (Tensor, [Tensor])"
  local: true
  released: true
  body: |
    let all = unroll(Network(Cell(cell), params, has_biases, layers, bidirectional), input, starts, batch_first);
    (all.outputs, all.state)
