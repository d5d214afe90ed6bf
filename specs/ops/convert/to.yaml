- op: aten::_to_copy(Tensor self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, bool non_blocking=False, MemoryFormat? memory_format=None) -> Tensor
  facts: [partwise]
  ignore:
    layout, device, pin_memory, non_blocking, memory_format: placement does not change values
  rules:
    - decompose: cast_or_keep(self, dtype)
  cases:
    - randn(2, 3)
    - randint(-20, 20, [12]) / 4, dtype = i64
    - randint(-20, 20, [12]) / 4, dtype = i32
    - tensor([0.0, 0.25, -0.25, -2.0, 7.0]), dtype = bool
    - tensor([0, 1, -1, 256, -70000]), dtype = bool
    - tensor([0, -3, 5]).to(i32), dtype = bool
    - randint(-99, 99, [6]), dtype = f32
    - randint(-99, 99, [6]).to(i32), dtype = f32
    - tensor([16777217, -2147483647]), dtype = i32
    - tensor([16777217, -2147483647]).to(i32), dtype = i64
    - randbool(6), dtype = f32
    - randbool(6), dtype = i32
    - randbool(6), dtype = i64
    - randn(6), dtype = f16

- op: aten::to.dtype(Tensor(a) self, ScalarType dtype, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  facts: [partwise]
  copies_if: copy
  ignore:
    non_blocking, copy, memory_format: placement does not change values
  rules:
    - decompose: cast(self, dtype)
  write_back: updated
  cases:
    - randn(2, 3), f32
    - randn(2, 3) * 4, i64
    - randn(2, 3).round(), bool

- op: aten::to.dtype_layout(Tensor(a) self, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  facts: [partwise]
  copies_if: copy
  ignore:
    layout, device, pin_memory, non_blocking, copy, memory_format: placement does not change values
  rules:
    - decompose: cast_or_keep(self, dtype)
  write_back: updated
  cases:
    - randn(2, 3)
    - randbool(4), dtype = f32

- op: aten::to.device(Tensor(a) self, Device device, ScalarType dtype, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  facts: [partwise]
  copies_if: copy
  ignore:
    device, non_blocking, copy, memory_format: placement does not change values
  rules:
    - decompose: cast(self, dtype)
  write_back: updated
  cases:
    - randn(4), "cpu", f32
    - randint(9, [4]), "cpu", f32

- op: aten::to.other(Tensor(a) self, Tensor other, bool non_blocking=False, bool copy=False, MemoryFormat? memory_format=None) -> Tensor(a)
  copies_if: copy
  ignore:
    non_blocking, copy, memory_format: placement does not change values
  rules:
    - decompose: cast(self, dtype(other))
  write_back: updated
  cases:
    - randn(4), randn(2)
    - randint(9, [4]), randn(2)
