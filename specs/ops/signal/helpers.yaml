- fn: "signal_frames(x: Tensor, start: int, width: int, hop: int, frames: int) -> Tensor"
  doc: Cuts the last axis into frames that may overlap. It gathers the longest blocks that it can, to keep the index table short.
  body: |
    let block = (1..width + 1).filter(|length| width % length == 0 && hop % length == 0)[-1];
    let (batch, span) = (shape(x)[..-1], (frames - 1) * hop + width);
    let blocks = qnn.Reshape(part(x, len(batch), start, start + span), batch + [span / block, block]);
    let places = (0..frames).map(|frame| frame * hop / block..(frame * hop + width) / block).flatten();
    qnn.Reshape(qnn.Gather(blocks, vector(places), len(batch)), batch + [frames, width])
