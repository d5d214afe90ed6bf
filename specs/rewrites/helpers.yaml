- fn: "is_literal(x: Tensor) -> bool"
  doc: Whether it is one constant float.
  body: is_constant(x) && numel(x) == 1 && is_float(dtype(x))

- fn: "is_about(x: Tensor, value: float) -> bool"
  doc: Whether it is this number, to the five digits that models spell constants with.
  body: is_literal(x) && abs(float(item(x)) - value) <= abs(value) * 1e-5

- fn: "is_per_channel(values: Tensor, of: Tensor) -> bool"
  doc: Whether it is a constant that varies only along the last axis of another tensor.
  body: |
    is_constant(values) && is_float(dtype(values)) && rank(values) <= rank(of)
      && numel(values) == size(values, -1) && [1, size(of, -1)].contains(numel(values))

- fn: "per_channel(values: Tensor, of: Tensor) -> Tensor"
  doc: Such a constant as a vector with a value for each channel.
  body: expand(reshape(values, [-1]), [size(of, -1)])

- fn: "can_absorb(layer: Tensor, values: Tensor, weights: [Tensor?]) -> bool"
  doc: Whether a layer's constant weights can take over a per-channel op on its output.
  body: |
    !is_shared(layer) && is_per_channel(values, layer)
      && weights.all(|weight| weight.map(|given| is_constant(given)).unwrap_or(true))

- fn: "bias_times(bias: Tensor?, scale: Tensor) -> Tensor?"
  doc: A layer's bias once its output is scaled.
  body: bias.map(|given| given * scale)

- fn: "bias_plus(bias: Tensor?, shift: Tensor) -> Tensor"
  doc: A layer's bias once its output is shifted.
  body: bias.map(|given| given + shift).unwrap_or(shift)

- fn: "is_reshaped_layer(layer: Tensor, reshaped: Tensor, values: Tensor) -> bool"
  doc: Whether a per-channel op on a reshaped layer could go before the reshape, and into the layer.
  body: |
    ["FullyConnected", "Conv2d", "DepthWiseConv2d", "TransposeConv2d"].any(|op| computed_by(layer, op))
      && !is_shared(layer) && !is_shared(reshaped) && is_per_channel(values, reshaped)
      && (numel(values) == 1 || size(layer, -1) == size(reshaped, -1))

- fn: "normalizes_one_axis(x: Tensor, axes: [int], epsilon: Tensor, result: Tensor) -> bool"
  doc: Whether a spelled-out norm is one that RmsNorm computes.
  body: sdk >= 2.25 && len(axes) == 1 && is_literal(epsilon) && shape(result) == shape(x)

- fn: "unit_rms_norm(x: Tensor, axis: int, epsilon: Tensor) -> Tensor"
  doc: RmsNorm with no weight, along any axis.
  body: |
    let ones = full([size(x, axis)], 1, dtype(x));
    qnn.RmsNorm(move_axis(x, axis, -1), ones, float(item(epsilon)), [rank(x) - 1]).move_axis(-1, axis)

- fn: "has_gelu_constants(half: Tensor, one: Tensor, x: Tensor, result: Tensor) -> bool"
  doc: Whether the outer part of a spelled-out GELU is `0.5 * x * (1 + …)`.
  body: is_about(half, 0.5) && is_about(one, 1) && shape(x) == shape(result)

- fn: "overflows_fp16(fill: Tensor) -> bool"
  doc: Whether it is one number below the lowest of fp16, as `-inf` and `finfo.min` are.
  body: is_literal(fill) && item(fill) < -65504

- fn: "softmax_without(is_hidden: Tensor, scores: Tensor) -> Tensor"
  doc: Softmax in which hidden scores get no weight. A row that is all hidden is uniform.
  body: qnn.Softmax(choose(is_hidden, -65504.0, scores))

- fn: "shifted(x: Tensor, shift: Tensor) -> Tensor"
  doc: The sum, with no node for a constant that is all zeros.
  body: if is_constant(shift) && floats(shift).all(|value| value == 0) { x } else { x + shift }

- fn: "only_broadcasts(x: Tensor, multiples: [int]) -> bool"
  doc: Whether a Tile repeats only axes of size 1, as `expand` does.
  body: zip(shape(x), multiples).all(|(length, times)| times == 1 || (length == 1 && times > 0))

# Chains of nodes, each of which has one operand that is no constant.

- fn: "varying(x: Tensor) -> [Tensor]"
  doc: The operands of its node that are no constants.
  body: operands(x).filter(|own| !is_constant(own))

- fn: "is_moved(x: Tensor) -> bool"
  doc: Whether it holds only elements of the first operand of its node.
  body: |
    let ops = ["Reshape", "Transpose", "Tile", "StridedSlice", "Gather", "Concat"];
    ops.any(|op| computed_by(x, op)) && !is_constant(operands(x)[0])
      && operands(x).all(|own| operands(x)[..1].contains(own) || (computed_by(x, "Gather") && is_constant(own)))

- fn: "is_affine(x: Tensor) -> bool"
  doc: Whether its node adds a constant, or scales by one.
  body: |
    let ops = ["ElementWiseAdd", "ElementWiseSubtract", "ElementWiseMultiply", "ElementWiseNeg"];
    len(varying(x)) == 1
      && (ops.any(|op| computed_by(x, op)) || (computed_by(x, "ElementWiseDivide") && is_constant(operands(x)[1])))

- fn: "affine_chain(x: Tensor) -> [Tensor]"
  doc: The tensor that it is an affine function of, through up to 8 nodes, and then the result of each.
  body: (0..8).fold([x], |chain, _| if is_moved(chain[0]) || is_affine(chain[0]) { varying(chain[0])[..1] + chain } else { chain })

- fn: "applied(step: Tensor, x: Tensor) -> Tensor"
  doc: What the node of `step` gives for `x` and its own constants.
  body: with_operands(step, operands(step).map(|own| if is_constant(own) { own } else { x }))

- fn: "affine_terms(start: Tensor, steps: [Tensor]) -> (Tensor, Tensor, Tensor)"
  doc: "`(x, rate, offset)`, such that these steps of a chain make `x * rate + offset` of `start`."
  body: |
    steps.fold((start, full([], 1, f32), full([], 0, f32)), |(x, rate, offset), step| {
      if is_moved(step) {
        let sizes = shape(operands(step)[0]);
        let moved = [rate, offset].map(|own| if rank(own) == 0 { own } else { applied(step, expand(own, sizes)) });
        (applied(step, expand(x, sizes)), moved[0], moved[1])
      } else {
        let is_shift = computed_by(step, "ElementWiseAdd") || computed_by(step, "ElementWiseSubtract");
        let shift = operands(step).map(|own| if is_constant(own) { full([], 0, f32) } else { rate });
        (x, if is_shift { with_operands(step, shift) } else { applied(step, rate) }, applied(step, offset))
      }
    })

# Guards against zero.

- fn: "floor_of(x: Tensor) -> float"
  doc: What a clamp, a maximum or a sum with a number makes of zero, on its way to `x` through moves and a root. Else zero.
  body: |
    let chain = (0..4).fold([x], |chain, _| {
      let goes_on = is_moved(chain[0]) || computed_by(chain[0], "ElementWiseSquareRoot");
      if goes_on { operands(chain[0])[..1] + chain } else { chain }
    });
    let is_guard = ["ReluMinMax", "ElementWiseMaximum", "ElementWiseAdd"].any(|op| computed_by(chain[0], op))
      && len(varying(chain[0])) == 1 && operands(chain[0]).all(|own| is_literal(own) || !is_constant(own));
    let least = if is_guard && is_float(dtype(x)) { max(0.0, float(item(applied(chain[0], full([], 0, dtype(x)))))) } else { 0.0 };
    chain[1..].fold(least, |own, step| if is_moved(step) { own } else { sqrt(own) })

- fn: "loses_floor(x: Tensor) -> bool"
  doc: Whether it has a floor that the precision may round to zero. Quantized, that depends on its range.
  body: |
    let is_root = sources(x, ["Reshape", "Transpose", "Tile"]).any(|own| computed_by(own, "ElementWiseSquareRoot"));
    let least = pow(floor_of(x), if is_root { 2.0 } else { 1.0 });
    least > 0 && least < if precision == fp16 { 1e-7 } else { 1e-2 }

# Sums of squares.

- fn: "is_scaled_power(x: Tensor) -> bool"
  doc: Whether it is a mean or a sum of squares, times a positive number and plus one that is not negative.
  body: |
    let chain = affine_chain(x);
    let is_total = computed_by(chain[0], "ReduceMean") || computed_by(chain[0], "ReduceSum");
    let is_square = is_total && operands(chain[0]).all(|square| {
      computed_by(square, "ElementWiseMultiply") && operands(square)[..1].contains(operands(square)[1])
    });
    let is_plain = chain[1..].all(|step| {
      computed_by(step, "Reshape") || (is_affine(step) && operands(step).all(|own| is_literal(own) || !is_constant(own)))
    });
    is_square && is_plain && power_terms(chain).0 > 0 && power_terms(chain).1 >= 0

- fn: "power_terms(chain: [Tensor]) -> (float, float)"
  doc: The rate and the offset of an affine chain whose constants are single numbers.
  body: |
    let ends = [0, 1].map(|start| {
      let steps = chain[1..].filter(|step| is_affine(step));
      float(item(steps.fold(full([], start, dtype(chain[0])), |value, step| applied(step, value))))
    });
    (ends[1] - ends[0], ends[0])

- fn: "root_of_power(power: Tensor, is_inverse: bool) -> Tensor"
  doc: The root of such a tensor, or its inverse, with no step beyond the largest element.
  body: |
    let chain = affine_chain(power);
    let x = operands(operands(chain[0])[0])[0];
    let axes = (0..rank(x)).filter(|axis| size(x, axis) != size(chain[0], axis));
    let (rate, offset) = power_terms(chain);
    let factor = if computed_by(chain[0], "ReduceSum") { rate * count(x, axes) } else { rate };
    let peak = peak_magnitude(x, axes);
    let least = qnn.ElementWiseRsqrt(peak) * sqrt(offset / factor);
    let relative = if offset > 0 { mean_square_over(x, axes, peak) + least * least } else { mean_square_over(x, axes, peak) };
    let root = if is_inverse {
      scaled(qnn.ElementWiseRsqrt(relative) * qnn.ElementWiseRsqrt(peak), 1.0 / sqrt(factor))
    } else {
      scaled(qnn.ElementWiseSquareRoot(relative) * qnn.ElementWiseSquareRoot(peak), sqrt(factor))
    };
    qnn.Reshape(root, shape(power))

# Floats that are made from integers.

- fn: "comes_from_integers(x: Tensor) -> bool"
  doc: Whether it is an affine function of integers that the model computes or is given.
  body: |
    let start = affine_chain(x)[0];
    dtype(x) == f32 && computed_by(start, "Cast") && varying(start).any(|own| [i32, i64].contains(dtype(own)))

- fn: "is_scaled_integers(x: Tensor) -> bool"
  doc: Whether it is such a function, whose constants are all finite.
  body: |
    comes_from_integers(x) && affine_chain(x)[1..].all(|step| {
      operands(step).all(|own| !is_constant(own) || floats(cast(own, f32)).all(|value| abs(value) < 1e30))
    })

- fn: "digits_of(x: Tensor, base: int, count: int) -> [Tensor]"
  doc: Integers as so many digits, the lowest first. They have the sign of `x`, and the last takes what is left.
  body: |
    let quotients = (1..count).fold([cast(x, i32)], |found, _| found + [qnn.ElementWiseDivide(found[-1], full([], base, i32))]);
    zip(quotients[..-1], quotients[1..]).map(|(own, higher)| own - higher * base) + quotients[-1..]

- fn: "within_a_turn(angle: Tensor) -> Tensor"
  doc: An angle that `is_scaled_integers`, less its whole turns.
  # A turn has as many steps as fp16 has room for, and each has some parts. The HTP saturates at 2^31,
  # which five digits below 73, times half a turn, do not reach.
  body: |
    let (chain, steps_per_turn, parts_per_step) = (affine_chain(angle), 130001, 89);
    let turn = steps_per_turn * parts_per_step;
    let last = (0..len(chain)).filter(|at| at == 0 || !is_moved(chain[at]))[-1];
    let (x, rate, offset) = affine_terms(operands(chain[0])[0], chain[1..last + 1]);
    let terms = enumerate(digits_of(x, 73, 5)).map(|(at, digit)| digit * parts_of_a_turn(rate, pow(73, at), turn));
    let parts = shifted(sum_of(terms), parts_of_a_turn(offset, 1.0, turn));
    let rest = qnn.ElementWiseMod(parts + turn / 2, full([], turn, i32));
    let steps = qnn.RawCast(qnn.ElementWiseDivide(rest, full([], parts_per_step, i32)) - steps_per_turn / 2, f32);
    let wrapped = expand(steps * (6.283185307179586 / steps_per_turn), shape(chain[last]));
    chain[last + 1..].fold(wrapped, |value, step| applied(step, value))

- fn: "parts_of_a_turn(angles: Tensor, times: float, turn: int) -> Tensor"
  doc: A multiple of constant angles, less the nearest whole turns, in parts of which `turn` make one.
  body: |
    let parts = floats(angles).map(|angle| {
      let turns = angle * times / 6.283185307179586;
      int(floor((turns - floor(turns + 0.5)) * turn + 0.5))
    });
    cast(qnn.Reshape(vector(parts), shape(angles)), i32)

- fn: "shrinks_integers(x: Tensor) -> bool"
  doc: Whether it is integers at a sixteenth of their size or less, so that they may well be beyond fp16.
  body: |
    is_scaled_integers(x) && is_affine(x)
      && floats(affine_terms(operands(affine_chain(x)[0])[0], affine_chain(x)[1..]).1).all(|rate| abs(rate) <= 1.0 / 16)

- fn: "scaled_in_parts(scaled: Tensor) -> Tensor"
  doc: A tensor that `shrinks_integers`, from digits that fp16 holds.
  body: |
    let chain = affine_chain(scaled);
    let (x, rate, offset) = affine_terms(operands(chain[0])[0], chain[1..]);
    let needs_three = floats(rate).any(|own| own != 0 && abs(own) < 1.0 / 2047);
    let digits = digits_of(x, 2047, if needs_three { 3 } else { 2 }).map(|digit| qnn.RawCast(digit, f32));
    let low = (digits[0] * (1.0 / 2047) + digits[1]) * (rate * 2047);
    let high = digits[2..].map(|digit| digit * (rate * (2047 * 2047)));
    expand(shifted(sum_of([low] + high), offset), shape(scaled))
