- op: aten::nonzero(Tensor self) -> Tensor
  rules:
    - reject: the shape of its result depends on the data, and the HTP needs static shapes; keep a mask and use torch.where instead
  cases:
    - { args: "randn(3)", rejects: depends on the data }

- op: aten::argwhere(Tensor self) -> Tensor
  rules:
    - reject: the shape of its result depends on the data, and the HTP needs static shapes; keep a mask and use torch.where instead
  cases:
    - { args: "randn(3)", rejects: depends on the data }

- op: aten::masked_select(Tensor self, Tensor mask) -> Tensor
  rules:
    - reject: the shape of its result depends on the data, and the HTP needs static shapes; keep a mask and use torch.where instead
  cases:
    - { args: "randn(3), randbool(3)", rejects: depends on the data }

- op: aten::unique_consecutive(Tensor self, bool return_inverse=False, bool return_counts=False, int? dim=None) -> (Tensor, Tensor, Tensor)
  rules:
    - reject: the shape of its result depends on the data, and the HTP needs static shapes; keep a mask and use torch.where instead
  cases:
    - { args: "randint(2, [4])", rejects: depends on the data }

- op: aten::_unique2(Tensor self, bool sorted=True, bool return_inverse=False, bool return_counts=False) -> (Tensor, Tensor, Tensor)
  rules:
    - reject: the shape of its result depends on the data, and the HTP needs static shapes; keep a mask and use torch.where instead
  cases:
    - { args: "randint(2, [4])", rejects: depends on the data }

- op: aten::bincount(Tensor self, Tensor? weights=None, SymInt minlength=0) -> Tensor
  rules:
    - reject: the shape of its result depends on the data, and the HTP needs static shapes; keep a mask and use torch.where instead
  cases:
    - { args: "randint(3, [4])", rejects: depends on the data }
