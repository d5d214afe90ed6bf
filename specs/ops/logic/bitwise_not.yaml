- op: aten::bitwise_not(Tensor self) -> Tensor
  rules:
    - when: dtype(self) == bool
      decompose: "!self"
    - decompose: number_as(self, if dtype(self) == u8 { 255 } else { -1 }) - self
  cases:
    - randbool(6)
    - randint(-99, 99, [6])
