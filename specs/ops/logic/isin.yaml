- op: aten::isin.Tensor_Tensor(Tensor elements, Tensor test_elements, *, bool assume_unique=False, bool invert=False) -> Tensor
  ignore:
    assume_unique: it only allows a faster search
  rules:
    - decompose: |
        let is_in = aten.any.dim(aten.unsqueeze(elements, -1) == reshape(test_elements, [-1]), -1);
        if invert { !is_in } else { is_in }
  cases:
    - randint(9, [2, 4]), tensor([1, 2, 7])
    - randint(9, [6]), constant(tensor([[0], [3]])), invert = true

- op: aten::isin.Tensor_Scalar(Tensor elements, Scalar test_element, *, bool assume_unique=False, bool invert=False) -> Tensor
  ignore:
    assume_unique: it only allows a faster search
  rules:
    - decompose: if invert { elements != test_element } else { elements == test_element }
  cases:
    - randint(3, [6]), 1
    - randint(3, [6]), 2, invert = true
