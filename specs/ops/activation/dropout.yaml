- op: aten::dropout(Tensor input, float p, bool train) -> Tensor
  rules:
    - when: train && p > 0
      reject: dropout is random in training; call `model.eval()` before exporting
    - decompose: input
  write_back: updated
  cases:
    - randn(2, 3), 0.5, false
    - randn(3), 0.0, true
    - { args: "randn(3), 0.5, true", rejects: random in training }
