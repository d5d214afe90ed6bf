# Dtypes

- fn: "cast(x: Tensor, to: dtype) -> Tensor"
  doc: It in another dtype.
  body: qnn.Cast(x, to)

- fn: "promoted(lhs: Tensor, rhs: Tensor) -> (Tensor, Tensor)"
  doc: Both in the dtype that PyTorch computes an op of the two in.
  body: |
    let common = result_type(lhs, rhs);
    (cast(lhs, common), cast(rhs, common))

- fn: "as_float(x: Tensor) -> Tensor"
  doc: It as `f32`, unless it is a float already.
  body: if is_float(dtype(x)) { x } else { cast(x, f32) }

- fn: "cast_or_keep(x: Tensor, to: dtype?) -> Tensor"
  doc: It in the dtype that an op was asked for, if one was.
  body: cast(x, to.unwrap_or(dtype(x)))

# Operators on tensors, with PyTorch's promotion and broadcasting

- fn: "add(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "+"
  doc: The sum.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseAdd(lhs, rhs)

- fn: "subtract(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "-"
  doc: The difference.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseSubtract(lhs, rhs)

- fn: "multiply(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "*"
  doc: The product.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseMultiply(lhs, rhs)

- fn: "divide(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "/"
  doc: The true quotient, which is a float even of integers.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseDivide(as_float(lhs), as_float(rhs))

- fn: "negate(x: Tensor) -> Tensor"
  operator: "-"
  doc: The negative.
  body: qnn.ElementWiseNeg(x)

- fn: "equal(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "=="
  doc: Where they are equal.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseEqual(lhs, rhs)

- fn: "not_equal(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "!="
  doc: Where they differ.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseNotEqual(lhs, rhs)

- fn: "less(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "<"
  doc: Where the first is less.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseLess(lhs, rhs)

- fn: "less_or_equal(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "<="
  doc: Where the first is not greater.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseLessEqual(lhs, rhs)

- fn: "greater(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: ">"
  doc: Where the first is greater.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseGreater(lhs, rhs)

- fn: "greater_or_equal(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: ">="
  doc: Where the first is not less.
  body: let (lhs, rhs) = promoted(lhs, rhs); qnn.ElementWiseGreaterEqual(lhs, rhs)

- fn: "both(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "&"
  doc: Where neither is zero.
  body: qnn.ElementWiseAnd(cast(lhs, bool), cast(rhs, bool))

- fn: "either(lhs: Tensor, rhs: Tensor) -> Tensor"
  operator: "|"
  doc: Where one or both are not zero.
  body: qnn.ElementWiseOr(cast(lhs, bool), cast(rhs, bool))

- fn: "not(x: Tensor) -> Tensor"
  operator: "!"
  doc: Where it is zero.
  body: qnn.ElementWiseNot(cast(x, bool))

- fn: "choose(condition: Tensor, then: Tensor, otherwise: Tensor) -> Tensor"
  doc: The one where the condition holds, and the other elsewhere.
  body: |
    let (then, otherwise) = promoted(then, otherwise);
    qnn.ElementWiseSelect(condition, then, otherwise)

- fn: "scaled(x: Tensor, factor: Scalar) -> Tensor"
  doc: The product, with no node for a factor of 1.
  body: if factor == 1 { x } else { x * factor }

# Axes

- fn: "axes_or_all(x: Tensor, dims: [int]?) -> [int]"
  doc: The axes that a reduction covers, ascending. No axes means all of them.
  body: |
    let named = dims.unwrap_or([]).map(|dim| wrap_dim(x, dim));
    (0..rank(x)).filter(|axis| named.is_empty() || named.contains(axis))

- fn: "count(x: Tensor, axes: [int]) -> int"
  doc: How many elements a reduction over these axes takes together.
  body: axes.map(|axis| size(x, axis)).product()

- fn: "reduced_shape(x: Tensor, axes: [int], keepdim: bool) -> [int]"
  doc: The shape that PyTorch gives a reduction over these axes.
  body: |
    if keepdim {
      shape_with_ones(x, axes)
    } else {
      (0..rank(x)).filter(|axis| !axes.contains(axis)).map(|axis| size(x, axis))
    }

- fn: "for_each_axis(values: [int], axes: int) -> [int]"
  doc: An `int[N]` argument in full. PyTorch repeats a single value.
  body: if len(values) == 1 { repeat(values[0], axes) } else { values }

# Layout

- fn: "reshape(x: Tensor, sizes: [int]) -> Tensor"
  doc: The same elements in another shape. One size may be -1.
  body: |
    let known = sizes.filter(|length| length != -1).product();
    qnn.Reshape(x, sizes.map(|length| if length == -1 { numel(x) / known } else { length }))

- fn: "move_axis(x: Tensor, from: int, to: int) -> Tensor"
  doc: Moves one axis, and keeps the others in order.
  body: |
    let axes = 0..rank(x);
    if rank(x) < 2 { x } else { qnn.Transpose(x, axes.remove(from).insert(to, axes[from])) }

- fn: "channels_last(x: Tensor) -> Tensor"
  doc: From PyTorch's [N, C, …] to the HTP's [N, …, C]. A pass cancels these between ops.
  body: move_axis(x, 1, -1)

- fn: "channels_first(x: Tensor) -> Tensor"
  doc: From the HTP's [N, …, C] back to PyTorch's [N, C, …].
  body: move_axis(x, -1, 1)

- fn: "along_axis(values: Tensor, axis: int, of: Tensor) -> Tensor"
  doc: A vector, shaped to broadcast along one axis of another tensor.
  body: qnn.Reshape(values, repeat(1, rank(of)).replace(axis, numel(values)))

- fn: "expand(x: Tensor, sizes: [int]) -> Tensor"
  doc: It, broadcast to a shape.
  body: |
    let aligned = repeat(1, len(sizes) - rank(x)) + shape(x);
    let multiples = zip(sizes, aligned).map(|(wanted, own)| if own == 1 { wanted } else { 1 });
    qnn.Tile(qnn.Reshape(x, aligned), multiples)

# Slices

- fn: "slice_bound(bound: int, length: int) -> int"
  doc: An end of a Python slice, counted from the front and clamped.
  body: clamp(if bound < 0 { bound + length } else { bound }, 0, length)

- fn: "part(x: Tensor, axis: int, start: int, end: int) -> Tensor"
  doc: The indices from `start` up to `end` of one axis.
  body: slice_one_axis(x, axis, [start, end, 1])

- fn: "join(parts: [Tensor], axis: int) -> Tensor"
  doc: Concatenates tensors of one dtype, some of which may be empty.
  body: |
    let filled = parts.filter(|x| size(x, axis) > 0);
    if filled.is_empty() { parts[0] } else { qnn.Concat(filled, axis) }

- fn: "corner(x: Tensor, sizes: [int]) -> Tensor"
  doc: The first so many indices of each axis.
  body: qnn.StridedSlice(x, sizes.map(|length| [0, length, 1]))
