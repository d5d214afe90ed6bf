- op: values::names(Tensor x, int n=3, Scalar s=2.5, int[]? dims=None, str mode="floor") -> ()
  let:
    b: n + 1
    b_: b + 1
    input: b_ + 1
    self: input + 1
    type: (self, input, b)
    N: n * 10
    _n: N + n
    Self: let crate = 1; let gen = 2; let async = 3; let call = 4; [crate, gen, async, call]
    Ok: let aten = 1; let helpers = 2; let i64 = 3; min(aten + helpers, i64)
    shadowed: let n = [n]; let n = n.map(|n| n + 1); n + [len(n)]
    keywords: match(1, 2, fn = 3)
    target: let own = [arch]; (own, sdk, precision)
    target_tests: (arch >= V73, arch == V68, sdk > 2.9, sdk <= 2.39, precision != w8a8)
  rules:
    - reject: |
        {b} is 4;
        {b_} is 5;
        {input} is 6;
        {self} is 7;
        {type} is [7, 6, 4];
        {N} is 30;
        {_n} is 33;
        {Self} is [1, 2, 3, 4];
        {Ok} is 3;
        {shadowed} is [4, 1];
        {keywords} is [1, 2, 3];
        {target} is [[V75], 2.40, fp16];
        {target_tests} is [true, false, true, false, true];
  cases:
    - { args: "randn(2, 3)", rejects: is }
