fault: long_cumulative_sum_of_bytes
doc: Its cumulative sum of bytes rounds each partial sum, so the errors add up.
occurs:
  - { precision: w8a8 }
match: qnn.CumulativeSum(x, axis)
let:
  length: size(x, axis)
when: is_float(dtype(x)) && axis == rank(x) - 1 && length > 8 && length <= 1024
workaround: |
  let places = vector(0..length);
  qnn.FullyConnected(x, cast(places <= reshape(places, [-1, 1]), dtype(x)), None)
reproducers:
  - qnn.CumulativeSum(rand(4, 200) + 0.5, 1)
