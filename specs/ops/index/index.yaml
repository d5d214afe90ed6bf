- op: aten::index.Tensor(Tensor self, Tensor?[] indices) -> Tensor
  facts: [partwise]
  rules:
    - when: has_computed_mask(indices)
      reject: its shape depends on the values of a mask, so use `torch.where` instead
    - decompose: |
        let (merged, axis, _) = indexed_layout(self, indices);
        pick_slices(merged, axis, indexed_places(self, indices))
  cases:
    - randn(5, 3), [randint(-5, 5, [2, 2])]
    - randn(2, 4, 3), [None, randint(-4, 4, [5])]
    - randn(2, 3, 4, 2), [None, randint(-3, 3, [2, 1]), constant(tensor([-1, 0, 2]))]
    - randint(99, [2, 3, 2, 4]), [None, randint(3, [5]), None, tensor(-1).to(i32)]
    - randbool(2, 3, 4), [constant(tensor([[1, 0, 1], [0, 0, 1]]).to(bool)), randint(4, [3])]
    - randn(2, 3, 2, 2), [None, randint(3, [2, 1, 2])]
    - { args: "randn(4), [randbool(4)]", rejects: depends on the values of a mask }

- op: aten::_unsafe_index.Tensor(Tensor self, Tensor?[] indices) -> Tensor
  rules:
    - decompose: aten.index.Tensor(self, indices)
  cases:
    - randn(1, 2, 3, 4), [None, None, constant(randint(3, [5, 1])), constant(randint(4, [6]))]
