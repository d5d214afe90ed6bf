# Equal values come in the order of their indices. PyTorch leaves their order open.
- op: aten::topk(Tensor self, SymInt k, int dim=-1, bool largest=True, bool sorted=True) -> (Tensor values, Tensor indices)
  ignore:
    sorted: any order is right when it is false
  rules:
    - when: rank(self) == 0
      decompose: (self, full([], 0, i64))
    - decompose: |
        let (values, indices) = best_of_last_axis(move_axis(self, dim, -1), k, largest);
        (move_axis(values, -1, dim), cast(move_axis(indices, -1, dim), i64))
  quant:
    values: same_as(self)
  cases:
    - randn(3, 8), k = 3
    - randn(2, 5, 3), k = 2, dim = -2, largest = false
    - randn(2, 2, 4, 2, 1, 2), k = 1, dim = 2
    - randn(3, 4), k = 0
    - randn(), k = 1

- fn: "best_of_last_axis(x: Tensor, k: int, largest: bool) -> (Tensor, Tensor)"
  doc: The best `k` values and their indices, in stable order. Integers take two passes, as in a radix sort.
  released: true
  body: |
    let last = rank(x) - 1;
    if is_float(dtype(x)) {
      qnn.TopK(x, k, largest)
    } else {
      let (coarse, fine) = coarse_and_fine(cast(x, i64));
      let by_fine = qnn.TopK(fine, size(x, last), largest).1;
      let by_coarse = qnn.TopK(qnn.GatherElements(coarse, by_fine, last), k, largest).1;
      let places = qnn.GatherElements(by_fine, by_coarse, last);
      (qnn.GatherElements(x, places, last), places)
    }
