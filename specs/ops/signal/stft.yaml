- op: aten::stft(Tensor self, int n_fft, int? hop_length=None, int? win_length=None, Tensor? window=None, bool normalized=False, bool? onesided=None, bool? return_complex=None, bool? align_to_window=None) -> Tensor
  ignore:
    return_complex: with a complex result, the op is `complex.stft`
  let:
    hop: hop_length.unwrap_or(n_fft / 4)
    width: win_length.unwrap_or(n_fft)
    frames: 1 + (size(self, -1) - n_fft) / hop
    bins: if onesided.unwrap_or(true) { n_fft / 2 + 1 } else { n_fft }
    # The window lies in the middle of each frame.
    taps: (n_fft - width) / 2..(n_fft - width) / 2 + width
    angles: (0..bins).map(|bin| taps.map(|tap| -2 * pi * (bin * tap % n_fft) / n_fft)).flatten()
  rules:
    - when: align_to_window.unwrap_or(false) && width < n_fft
      reject: align_to_window is not supported; pad the signal by half of n_fft - win_length instead
    - decompose: |
        let phases = qnn.Reshape(vector(angles), [bins, 1, width]);
        let waves = as_rows(qnn.Concat([qnn.ElementWiseCos(phases), qnn.ElementWiseSin(phases)], 1));
        let basis = cast(if normalized { waves / sqrt(n_fft) } else { waves }, dtype(self));
        let weights = if let Some(window) = window { basis * window } else { basis };
        let spectra = aten.linear(signal_frames(self, taps[0], width, hop, frames), weights);
        move_axis(qnn.Reshape(spectra, shape(self)[..-1] + [frames, bins, 2]), -3, -2)
  cases:
    - randn(2, 40), 16, window = constant(rand(16)), return_complex = false
    - randn(30), 8, 3, 5, rand(5), normalized = true, onesided = false, return_complex = false
    - randn(20), 7, 2, 4, return_complex = false
    - { args: "randn(20), 8, 2, 4, return_complex = false, align_to_window = true", rejects: align_to_window }

- fn: "signal_frames(x: Tensor, start: int, width: int, hop: int, frames: int) -> Tensor"
  doc: Cuts the last axis into frames that may overlap. It gathers the longest blocks that it can, to keep the index table short.
  released: true
  body: |
    let block = (1..width + 1).filter(|length| width % length == 0 && hop % length == 0)[-1];
    let (batch, span) = (shape(x)[..-1], (frames - 1) * hop + width);
    let blocks = qnn.Reshape(part(x, len(batch), start, start + span), batch + [span / block, block]);
    let places = (0..frames).map(|frame| frame * hop / block..(frame * hop + width) / block).flatten();
    qnn.Reshape(qnn.Gather(blocks, vector(places), len(batch)), batch + [frames, width])
