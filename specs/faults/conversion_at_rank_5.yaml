fault: conversion_at_rank_5
doc: It cannot compile the conversion of some inputs and outputs that have five axes.
occurs:
  - { precision: quantized, sdk: "<2.48" }
when: rank(matched) > 4 && is_conversion(matched)
form: at_rank_4
reproducers:
  - qnn.Relu(randn(2, 4, 8, 1, 5))
  - qnn.ReduceSum(randn(5, 1, 2, 5, 4), [2])
