- op: values::types(Tensor x, str mode="second", int number=2) -> Tensor
  let:
    by_name: Order(mode)
    by_number: Order(number)
    chosen: "[Order.first, by_name, by_number].map(|order| match order { first => 1, second | third => 2.5 })"
    literals: '[match number { -1 | 0 => "low", _ => "high" }, match mode { "second" => "yes", _ => "no" }]'
    flags: match dtype(x) { f32 => match number > 1 { true => None, false => 1 }, _ => 2 }
    window: Window(sizes = shape(x), order = by_name, inner = Scale(2))
    fields: window.sizes.map(|size| size * window.inner.factor)
    equal: "[Scale(1) == Scale(1.0), window.order != Order.second, if Scale(1) == Scale(2) { true } else { false }]"
    hidden: reshape(window)
    named_match: let match = 2; if match > 1 { match } else { 0 }
    target: (quantized, activation_bits, weight_bits)
    ops: "[qnn.Relu, qnn.Tanh].map(|op| computed_by(qnn.Relu(x), op))"
  rules:
    - reject: >
        {by_name} is second; {by_number} is third; {chosen} is [1.0, 2.5, 2.5]; {literals} is [high, yes];
        {flags} is None; {window} is [[2, 3], second, [2.0]]; {fields} is [4.0, 6.0];
        {equal} is [true, false, false]; {hidden} is 2; {named_match} is 2; {target} is [false, 16, 16];
        {ops} is [true, false];
  cases: [randn(3)]

- modes: Order(first, second, third)
- record: "Scale(factor: float)"
- record: "Window(sizes: [int], order: Order, inner: Scale)"

# In this file alone, it hides the shared helper.
- fn: "reshape(window: Window) -> int"
  body: len(window.sizes)
