- op: transformers::grouped_mm_fallback(Tensor input, Tensor weight, Tensor offs) -> Tensor
  defined_by: transformers.integrations.moe
  rules:
    - decompose: by_groups(input, weight, offs)
  cases:
    - randn(6, 4), constant(randn(3, 4, 5)), tensor([2, 2, 5]).to(i32)

- op: aten::_grouped_mm(Tensor self, Tensor mat2, Tensor? offs=None, Tensor? bias=None, ScalarType? out_dtype=None) -> Tensor
  rules:
    - when: offs.is_none() || rank(self) != 2 || rank(mat2) != 3 || bias.is_some()
      reject: only groups of rows, each with a matrix of its own and no bias, are supported
    - decompose: cast(by_groups(self, mat2, offs.unwrap()), out_dtype.unwrap_or(dtype(self)))
  cases:
    - randn(6, 8), constant(randn(3, 8, 4)), tensor([1, 4, 6]).to(i32)
    - { args: "randn(2, 4, 8), randn(2, 8, 4)", rejects: only groups of rows }

- fn: "by_groups(rows: Tensor, matrices: Tensor, ends: Tensor) -> Tensor"
  doc: Each group of rows times its matrix, as in a mixture of experts. The groups depend on the data, so every matrix meets every row.
  body: |
    let places = cast(reshape(vector(0..size(rows, 0)), [-1, 1]), dtype(ends));
    let zeros = full([size(rows, 0), size(matrices, 2)], 0, dtype(rows));
    (0..size(matrices, 0)).reversed().fold(zeros, |later, group| {
      let product = aten.matmul(rows, aten.select.int(matrices, 0, group));
      choose(places < part(ends, 0, group, group + 1), product, later)
    })
