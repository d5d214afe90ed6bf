- op: aten::logit(Tensor self, float? eps=None) -> Tensor
  let:
    x: as_float(self)
    low: eps.unwrap_or(-1)
  rules:
    - when: low < 0
      decompose: aten.log(x) - aten.log(1 - x)
    - when: low > 0.5
      reject: an eps of {low} leaves no range to clamp to
    # Each side is clamped by itself, as `1 - eps` may be 1 in fp16.
    - decompose: aten.log(aten.clamp(x, low, 1 - low)) - aten.log(aten.clamp(1 - x, low, 1 - low))
  imprecise:
    w8a8: an `eps` below one step of the input is lost
  cases:
    - rand(8) * 0.9 + 0.05
    - tensor([-1.0, 0.0, 0.25, 1.0]), eps = 0.0001
    - { args: "rand(3), eps = 0.75", rejects: no range }
