- op: aten::one_hot(Tensor self, int num_classes=-1) -> Tensor
  rules:
    - when: num_classes < 0
      reject: the shape depends on the data; pass `num_classes`
    - decompose: cast(reshape(self, shape(self) + [1]) == vector(0..num_classes), i64)
  cases:
    - randint(5, [2, 3]), 5
    - tensor(2), 4
    - { args: "tensor([0, 2])", rejects: depends on the data }
