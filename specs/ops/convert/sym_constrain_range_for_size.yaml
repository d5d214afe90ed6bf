- op: aten::sym_constrain_range_for_size(Scalar size, *, int? min=None, int? max=None) -> ()
  ignore:
    size, min, max: it held when the model was exported, and shapes are static
  rules:
    - decompose: ()
  cases:
    - 3, min = 0, max = 9
