- op: aten::meshgrid.indexing(Tensor[] tensors, *, str indexing) -> Tensor[]
  let:
    swaps: indexing == "xy" && len(tensors) > 1
    axes: (0..len(tensors)).map(|nth| if swaps && nth < 2 { 1 - nth } else { nth })
    sizes: axes.map(|nth| numel(tensors[nth]))
  rules:
    - decompose: zip(tensors, axes).map(|(x, axis)| expand(reshape(x, repeat(1, len(axes)).replace(axis, numel(x))), sizes))
  write_back: unexpand(updated, tensors[position])
  cases:
    - '[randn(2), randn(3)], indexing = "ij"'
    - '[randint(9, [2]), randint(9, [3]), randint(9, [])], indexing = "xy"'
    - '[randn(3), randn(1)], indexing = "xy"'

- op: aten::meshgrid(Tensor[] tensors) -> Tensor[]
  rules:
    - decompose: aten.meshgrid.indexing(tensors, indexing = "ij")
  write_back: unexpand(updated, tensors[position])
  cases:
    - "[randn(3), randn(2)]"
    - "[randn(3)]"
