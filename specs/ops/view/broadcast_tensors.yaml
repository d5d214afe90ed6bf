- op: aten::broadcast_tensors(Tensor[] tensors) -> Tensor[]
  let:
    sizes: tensors.fold(shape(tensors[0]), |so_far, x| broadcast(so_far, shape(x)))
  rules:
    - decompose: tensors.map(|x| expand(x, sizes))
  write_back: unexpand(updated, tensors[position])
  cases:
    - "[randn(3, 1), randint(9, [4]), randn(1, 3, 4)]"
