- rewrite: relu_of_sigmoid
  doc: A sigmoid is never negative.
  match: qnn.Relu(qnn.Sigmoid(b))
  when: rank(b) > 1
  replace: qnn.Sigmoid(b)
  cases:
    - aten.relu(lowerings.by_target(randn(2, 3)))
