op: ElementWiseSign
layout: elementwise
inputs:
  input: { rank: 1..=4 }
identity_when: dtype(input) == bool
fallback:
  - when: holds_integers(input)
    decompose: |
      let (zero, ints) = (number_as(input, 0), dtype(input));
      qnn.ElementWiseSubtract(
        qnn.Cast(qnn.ElementWiseGreater(input, zero), ints),
        qnn.Cast(qnn.ElementWiseLess(input, zero), ints),
      )
support:
  - { input: [float, q8, q16] }
cases:
  - randint(-3, 4, [2, 3, 4, 5, 6]).to(i32)
