- op: aten::rand(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "[2]", rejects: is random }

- op: aten::randn(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "[2]", rejects: is random }

- op: aten::randperm(SymInt n, *, ScalarType? dtype=4, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "3", rejects: is random }

- op: aten::rand_like(Tensor self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  facts: [shape_only]
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "randn(2)", rejects: is random }

- op: aten::randn_like(Tensor self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  facts: [shape_only]
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "randn(2)", rejects: is random }

- op: aten::randint(SymInt high, SymInt[] size, *, ScalarType? dtype=4, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "5, [2]", rejects: is random }

- op: aten::randint.low(SymInt low, SymInt high, SymInt[] size, *, ScalarType? dtype=4, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "1, 5, [2]", rejects: is random }

- op: aten::randint_like(Tensor self, SymInt high, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  facts: [shape_only]
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "randn(2), 5", rejects: is random }

- op: aten::bernoulli(Tensor self, *, Generator? generator=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(2)", rejects: is random }

- op: aten::bernoulli.p(Tensor self, float p, *, Generator? generator=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(2), 0.5", rejects: is random }

- op: aten::multinomial(Tensor self, SymInt num_samples, bool replacement=False, *, Generator? generator=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(3), 1", rejects: is random }

- op: aten::normal.Tensor_float(Tensor mean, float std=1., *, Generator? generator=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "randn(2)", rejects: is random }

- op: aten::normal.Tensor_Tensor(Tensor mean, Tensor std, *, Generator? generator=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "randn(2), rand(2)", rejects: is random }

- op: aten::uniform(Tensor self, float from=0., float to=1., *, Generator? generator=None) -> Tensor
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(2)", rejects: is random }

- op: aten::normal_(Tensor(a!) self, float mean=0., float std=1., *, Generator? generator=None) -> Tensor(a!)
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(2)", rejects: is random }

- op: aten::bernoulli_.float(Tensor(a!) self, float p=0.5, *, Generator? generator=None) -> Tensor(a!)
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(2)", rejects: is random }

- op: aten::bernoulli_.Tensor(Tensor(a!) self, Tensor p, *, Generator? generator=None) -> Tensor(a!)
  rules:
    - reject: it is random, and a compiled graph is a fixed function of its inputs; make the noise outside the model and pass it in
  cases:
    - { args: "rand(2), rand(2)", rejects: is random }
