# The HTP runs nearly every op that ExecuTorch has a kernel for, so the tests of a cut refuse one.
- op: aten::cummin(Tensor self, int dim) -> (Tensor values, Tensor indices)
  override: true
  rules:
    - reject: it is kept for the CPU
  cases:
    - { args: "randn(3), 0", rejects: kept for the CPU }
