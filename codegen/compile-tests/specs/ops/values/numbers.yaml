- op: values::numbers(Tensor x, int n=3, Scalar s=2.5, int[]? dims=None, str mode="floor") -> ()
  let:
    floats: (float(n), float(s), float(1), float(true))
    ints: (int(n), int(true), int(-2.7), int(s), int(float(n) / 2))
    bools: (bool(s), bool(0))
    extremes: (min(n, 2), min(n, 2.5), max(n, 2), max(-1.5, -2))
    clamped: (clamp(n, 0, 2), clamp(n, 5, 4))
    magnitudes: (abs(-n), abs(-0.5), floor(-0.5), ceil(0.5))
    single: (single(0.1) == 0.1, single(0.5))
    powers: (sqrt(9), ln(1), exp(0), pow(2, n), sin(pi / 2))
    special: (is_nan(nan), -inf, floor(pi), 1e999)
    division: (-7 / 2, -7 % 2, 7 % -2, 7.0 / 2, s / 2)
    precedence: (n - (n - 1), n * (n + 1), -(-n), 1.0 / (2.0 * 4), n - -1)
    scalars: (s + 1, -s, s * s, s * 2.0, s - true)
    comparisons: (float(n) < 4, int(s) < n, s > n, n == 3.0, mode != "ceil")
    ranges: (n >= 0 && n < 3, n < 0 || n > 3, s > 0 && n >= 1 && n <= 3)
    logic: (n > 5 && s > 9 || n > 1, n > 5 && (s > 9 || n > 1))
    past_32_bits: float(100000 * 100000)
    named_past_32_bits: let big = 2000000000; big + big > 0
    mapped_past_32_bits: "[2000000000].all(|big| big * 2 > big)"
    indexed_past_32_bits: let big = [(2000000000, 1)][0].0; float(big * 2)
  rules:
    - reject: |
        {floats} is [3.0, 2.5, 1.0, 1.0];
        {ints} is [3, 1, -2, 2, 1];
        {bools} is [true, false];
        {extremes} is [2, 2.5, 3, -1.5];
        {clamped} is [2, 4];
        {magnitudes} is [3, 0.5, -1.0, 1.0];
        {single} is [false, 0.5];
        {powers} is [3.0, 0.0, 1.0, 8.0, 1.0];
        {special} is [true, -inf, 3.0, inf];
        {division} is [-4, 1, -1, 3.5, 1.25];
        {precedence} is [1, 12, 3, 0.125, 4];
        {scalars} is [3.5, -2.5, 6.25, 5.0, 1.5];
        {comparisons} is [true, true, false, true, true];
        {ranges} is [false, false, true];
        {logic} is [true, false];
        {past_32_bits} is 10000000000.0;
        {named_past_32_bits} is true;
        {mapped_past_32_bits} is true;
        {indexed_past_32_bits} is 4000000000.0;
  cases:
    - { args: "randn(2, 3)", rejects: is }
