- op: aten::masked_scatter(Tensor self, Tensor mask, Tensor source) -> Tensor
  let:
    spread: expand(mask, broadcast(shape(self), shape(mask)))
  rules:
    - when: numel(source) == 0
      decompose: expand(self, shape(spread))
    - decompose: choose(spread, deal_slices(reshape(source, [-1]), 0, spread), self)
  cases:
    - randn(3, 4), randbool(3, 4), randn(4, 3)
    - randint(99, [2, 3]), tensor([0, 1, 1]).to(bool), randint(99, [4])
    - randn(), tensor(true), randn(2)
    - randn(2), tensor([false, false]), randn(0)
