fault: inverse_root_of_zero
doc: Its inverse square root gives 12856 at zero.
occurs:
  - { precision: [fp16, w8a16, w16a16, w4a16] }
match: qnn.ElementWiseRsqrt(x)
when: floor_of(x) < 1e-7
workaround: choose(x == 0, inf, matched)
reproducers:
  - qnn.ElementWiseRsqrt(tensor([0.0, 1.0, 4.0]))
