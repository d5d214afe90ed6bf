- form: logarithm_of_a_quarter
  doc: A logarithm of smaller values, for those just beyond the end of fp16.
  cost: 2
  match: qnn.RawLog(x)
  replace: qnn.RawLog(x * 0.25) + ln(4.0)
  cases:
    - qnn.RawLog(rand(3, 8) * 40 + 1)
