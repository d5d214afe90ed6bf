fault: batched_product_with_merged_heads
doc: It cannot compile a reshape that merges the batch of a matrix product with eight heads or more.
occurs:
  - { precision: [w8a16, w16a16, w4a16] }
match: |
  let product = qnn.MatMul(_, _, _, _);
  qnn.Reshape(product, sizes)
when: |
  is_float(dtype(product)) && rank(product) == 4 && size(product, 0) > 1 && size(product, 1) >= 8
    && len(sizes) > 0 && sizes[0] != size(product, 0)
workaround: qnn.Reshape(qnn.Barrier(product), sizes)
reproducers:
  - qnn.Reshape(qnn.MatMul(rand(3, 16, 8, 8), rand(3, 16, 8, 32)), [48, 8, 32])
