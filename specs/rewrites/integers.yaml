# Arithmetic on integers is exact on the HTP, but a float of 16 bits holds few of them. These keep
# integers as they are until the result is small.

- rewrite: sine_of_positions
  doc: As in rotary and timestep embeddings. The whole turns are taken off in integers.
  late: true
  match: qnn.ElementWiseSin(angle)
  when: is_scaled_integers(angle)
  replace: qnn.ElementWiseSin(within_a_turn(angle))
  cases:
    - aten.sin(aten.mul.Tensor(aten.unsqueeze(tensor([0, 7, 499, -300]), 1), constant(tensor([1.0, 0.31, 0.001]))))
    - aten.sin(aten.add.Tensor(aten.div.Tensor(tensor([3, 900, 12345]), 40.0), 100.0))

- rewrite: cosine_of_positions
  late: true
  match: qnn.ElementWiseCos(angle)
  when: is_scaled_integers(angle)
  replace: qnn.ElementWiseCos(within_a_turn(angle))
  cases:
    - |
      let angles = aten.mul.Tensor(aten.unsqueeze(tensor([2, 250, 499]), 1), constant(tensor([1.0, 0.01])));
      aten.cos(aten.cat([angles, angles], 1))

- rewrite: outer_product_of_positions
  doc: A matrix product over one element is a product, which the rewrites above see through.
  match: qnn.MatMul(lhs, rhs, transpose_in0, transpose_in1)
  let:
    left: if transpose_in0 { transposed_matrices(lhs) } else { lhs }
    right: if transpose_in1 { transposed_matrices(rhs) } else { rhs }
  when: matrix_sizes(lhs, transpose_in0)[1] == 1 && [lhs, rhs].any(|side| comes_from_integers(side))
  replace: left * right
  cases:
    - aten.cos(aten.matmul(constant(rand(1, 4, 1)), aten._to_copy(tensor([[[0, 250, 499]]]), dtype = f32)))

- rewrite: linear_layer_of_positions
  match: qnn.FullyConnected(x, weights, bias)
  when: size(weights, 1) == 1 && comes_from_integers(x)
  replace: plus_bias(x * reshape(weights, [-1]), bias)
  cases:
    - aten.sin(aten.linear(aten._to_copy(tensor([[0], [250], [499]]), dtype = f32), constant(rand(4, 1))))

- rewrite: product_of_wide_integers
  doc: Integers beyond fp16, such as 24-bit samples, are scaled down in parts.
  late: true
  match: qnn.ElementWiseMultiply(_, _)
  when: precision == fp16 && shrinks_integers(matched)
  replace: scaled_in_parts(matched)
  cases:
    - aten.mul.Tensor(tensor([-8388608, 70001, 5, 2000000000]), 1e-6)

- rewrite: quotient_of_wide_integers
  late: true
  match: qnn.ElementWiseDivide(_, _)
  when: precision == fp16 && shrinks_integers(matched)
  replace: scaled_in_parts(matched)
  cases:
    - aten.div.Tensor(tensor([-8388608, 70001, 5, 4194305]), 8388608)
    - aten.div.Tensor(aten.sub.Tensor(aten._to_copy(tensor([3, 100000, 250000]), dtype = f32), 125000.0), 1000)
