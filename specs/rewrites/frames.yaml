# A camera's bytes are codes already, and a 1x1 convolution normalizes them in a fraction of the time
# that casts and arithmetic on three channels take. The first layer cannot do that itself, as its
# padding would then stand for black and not for zero.

- rewrite: frame_before_convolution
  match: qnn.Conv2d(x, filter, ..)
  when: is_frame(x) && !is_centred_in_rows(x, filter)
  replace: matched(normalized(x), ..)
  cases:
    - |
      let x = aten.sub.Tensor(aten.div.Tensor(randint(256, [1, 3, 10, 6]).to(u8), 255), constant(rand(3, 1, 1)));
      aten.conv2d(x, constant(randn(4, 3, 3, 3)), padding = [1, 1])

- rewrite: frame_into_convolution
  doc: |
    In fp16, one subtraction on whole rows is cheaper still. The filter takes the scale, which leaves
    the padding zero.
  late: true
  match: qnn.Conv2d(x, filter, ..)
  when: is_frame(x) && is_centred_in_rows(x, filter)
  let:
    bytes: operands(affine_chain(x)[0])[0]
    rows: "[size(x, 0), 1, size(x, 1), size(x, 2) * size(x, 3)]"
    centres: reshape(expand(centre(x), shape(x)[2..]), [-1])
  replace: matched(reshape(cast(reshape(bytes, rows), f32) - centres, shape(x)), filter * reshape(channel_terms(x)[0], [-1, 1]), ..)
  cases:
    - |
      let frame = aten._to_copy(aten.permute(randint(256, [1, 10, 6, 3]).to(u8), [0, 3, 1, 2]), dtype = f32);
      let x = aten.div.Tensor(aten.sub.Tensor(frame, constant(rand(3, 1, 1) * 40 + 100)), constant(rand(3, 1, 1) * 9 + 50));
      aten.conv2d(x, constant(randn(4, 3, 3, 3)), constant(randn(4)), padding = [1, 1])

- rewrite: frame_before_padding
  match: |
    let padded = qnn.Pad(x, ..);
    qnn.Conv2d(padded, ..)
  when: is_frame(x)
  replace: matched(padded(normalized(x), ..), ..)
  cases:
    - |
      let x = aten.sub.Tensor(aten.div.Tensor(randint(256, [1, 3, 10, 6]).to(u8), 127.5), 1.0);
      aten.conv2d(aten.constant_pad_nd(x, [0, 1, 0, 1]), constant(randn(4, 3, 3, 3)), stride = [2, 2])

- fn: "is_frame(x: Tensor) -> bool"
  doc: Whether an image of a few channels is bytes, with a finite scale and shift for each channel.
  body: |
    let chain = affine_chain(x);
    let is_cast = computed_by(chain[0], qnn.Cast) && varying(chain[0]).any(|own| dtype(own) == u8);
    // With up to 8 rows, the library cannot compile the bytes' conversion to 16 bits.
    is_cast && dtype(x) == f32 && numel(x) > 0 && size(x, 1) > 8 && size(x, 3) <= 32 && {
      let (_, rate, offset) = affine_terms(chain[0], chain[1..]);
      [rate, offset].all(|term| {
        let is_other = expand(term, shape(x)) != of_first_pixel(term, x);
        floats(of_first_pixel(term, x)).all(|value| abs(value) < 1e30)
          && item(qnn.ReduceMax(cast(is_other, f32), 0..4)) == 0
      })
    }

- fn: "is_centred_in_rows(x: Tensor, filter: Tensor) -> bool"
  doc: Whether a frame is in fp16, has its channels last from the start, and has a centre that fp16 holds well.
  body: |
    let chain = affine_chain(x);
    !quantized && is_constant(filter) && size(filter, 2) == size(x, 3) && shape(chain[0]) == shape(x)
      && !(operands(chain[0]) + chain).any(|own| is_moved(own))
      && floats(channel_terms(x)[0]).all(|rate| abs(rate) > 1e-3)
      && floats(centre(x)).all(|value| abs(value) <= 256)

- fn: "channel_terms(x: Tensor) -> [Tensor]"
  doc: The scale and the shift of each channel of a frame.
  body: |
    let chain = affine_chain(x);
    let (_, rate, offset) = affine_terms(chain[0], chain[1..]);
    [rate, offset].map(|term| of_first_pixel(term, x))

- fn: "centre(x: Tensor) -> Tensor"
  doc: For each channel of a frame, the byte that becomes zero.
  body: -channel_terms(x)[1] / channel_terms(x)[0]

- fn: "of_first_pixel(term: Tensor, x: Tensor) -> Tensor"
  doc: The value for each channel of a constant that broadcasts to an image.
  body: reshape(corner(expand(term, shape(x)), [1, 1, 1, size(x, 3)]), [-1])

- fn: "normalized(x: Tensor) -> Tensor"
  doc: An image that `is_frame`, by a convolution of its bytes.
  body: |
    let (chain, channels) = (affine_chain(x), size(x, 3));
    // The HTP moves codes, where it would carry bytes as `i32`.
    let moves = (0..4).fold(operands(chain[0]), |found, _| if is_moved(found[0]) { operands(found[0])[..1] + found } else { found });
    let codes = moves[1..].fold(qnn.BytesAsCodes(moves[0]), |own, step| applied(step, own));
    let (pixels, rate, offset) = affine_terms(codes, chain[1..]);
    let diagonal = vector((0..channels * channels).map(|at| if at % (channels + 1) == 0 { 1.0 } else { 0.0 }));
    let filter = reshape(diagonal, [1, 1, channels, channels]) * of_first_pixel(rate, x);
    qnn.Conv2d(expand(pixels, shape(x)), filter, of_first_pixel(offset, x), [1, 1], [[0, 0], [0, 0]], [1, 1])
