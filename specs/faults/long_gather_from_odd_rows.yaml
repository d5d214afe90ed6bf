fault: long_gather_from_odd_rows
doc: It misplaces a gather of over 256 elements from each of several rows of odd length.
occurs:
  - { precision: w8a8 }
match: qnn.Gather(data, indices, axis)
when: |
  is_float(dtype(data)) && axis == rank(data) - 1 && numel(indices) > 256
    && size(data, -1) % 2 == 1 && numel(data) > size(data, -1)
workaround: qnn.Gather(qnn.Concat([data, part(data, axis, 0, 1)], axis), indices, axis)
reproducers:
  - qnn.Gather(randn(4, 4, 45), constant(randint(45, [360])), 2)
