- op: complex::stft(Tensor self, int n_fft, int? hop_length=None, int? win_length=None, Tensor? window=None, bool normalized=False, bool? onesided=None, bool? return_complex=None, bool? align_to_window=None) -> (Tensor, Tensor)
  ignore:
    return_complex: it is true, or the result would not be complex
  rules:
    - decompose: complex.view_as_complex(aten.stft(self, n_fft, hop_length, win_length, window, normalized, onesided, false, align_to_window))
  cases:
    - randn(2, 40), 16, window = constant(rand(16)), return_complex = true
