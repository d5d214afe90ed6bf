- rewrite: layer_norm
  match: qnn.ElementWiseRsqrt(qnn.ElementWiseRsqrt(x))
  replace: sqrt(sqrt(x))
  cases:
    - aten.rsqrt(aten.rsqrt(rand(4) + 1))
