fault: minimum_of_large_integers
doc: Its minimum rounds integers beyond 2^24.
occurs:
  - { sdk: "<2.50" }
match: qnn.ReduceMin(x, axes)
when: "[i32, i64].contains(dtype(x)) && (rank(x) <= 4 || len(axes) == 1)"
# The least quotient, and then the least of its remainders.
workaround: |
  let base = number_as(x, 65535);
  let quotient = qnn.ElementWiseDivide(x, base);
  let least = qnn.RawReduceMin(quotient, axes);
  let remainder = qnn.ElementWiseSelect(quotient == least, x - quotient * base, base);
  least * base + qnn.RawReduceMin(remainder, axes)
reproducers:
  - qnn.ReduceMin(tensor([[33554435, 33554434, 33554433], [7, -33554433, 0]]), [1])
