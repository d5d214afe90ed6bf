- rewrite: without_abs
  match: qnn.Elu(qnn.ElementWiseAbs(qnn.Tanh(x) | qnn.Relu(x)), ..)
  replace: matched(x, ..)
  cases: ["aten.elu(aten.abs(aten.relu(randn(3))))"]
