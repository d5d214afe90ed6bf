"""The tensor makers of a case: `randn(2, 3)`, `x.to(i32)` and the rest of docs/specs.md."""

import itertools
import math
import operator
import random
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

# The largest fp16 below 1, so that rounding keeps `rand` in [0, 1).
BELOW_ONE = 1 - 2**-11

PURE_MAKERS: dict[str, Callable[..., Any]] = {
    "tensor": torch.tensor,
    "to": Tensor.to,
    "reshape": Tensor.reshape,
    "abs": abs,
    "round": Tensor.round,
    "constant": Tensor.clone,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}


class Makers:
    """Draws only on `random.random`, whose sequence no machine or Python version changes."""

    def __init__(self, seed: str) -> None:
        self.draw = random.Random(seed).random

    def make(self, name: str, args: list[Any]) -> Any:
        return (PURE_MAKERS.get(name) or getattr(self, name))(*args)

    def randn(self, *shape: Any) -> Tensor:
        def normal() -> float:
            radius = math.sqrt(-2 * math.log(1 - self.draw()))
            return radius * math.cos(2 * math.pi * self.draw())

        return rounded_to_fp16(filled(shape, torch.float32, normal))

    def rand(self, *shape: Any) -> Tensor:
        return rounded_to_fp16(filled(shape, torch.float32, self.draw)).clamp(max=BELOW_ONE)

    def randbool(self, *shape: Any) -> Tensor:
        return filled(shape, torch.bool, lambda: self.draw() < 0.5)

    def randint(self, *args: Any) -> Tensor:
        low, high, shape = args if len(args) == 3 else (0, *args)
        if low >= high:
            raise ValueError(f"randint has no values from {low} up to {high}")
        return filled((shape,), torch.int64, lambda: low + int(self.draw() * (high - low)))

    def uniform(self, low: float, high: float, shape: list[int]) -> Tensor:
        return rounded_to_fp16(low + self.rand(shape) * (high - low))

    def cycle(self, values: list[Any], shape: list[int]) -> Tensor:
        return filled((shape,), torch.tensor(values).dtype, itertools.cycle(values).__next__)

    def randperm(self, count: int) -> Tensor:
        return torch.tensor(sorted(range(count), key=lambda _: self.draw()), dtype=torch.int64)

    def other_than(self, tensor: Tensor) -> Tensor:
        """A tensor of the same type whose elements can be told from those of `tensor`."""
        if tensor.dtype == torch.bool:
            return ~tensor.contiguous()
        if tensor.is_floating_point():
            return self.randn(tensor.shape).to(tensor.dtype)
        return self.randint(50, 100, tensor.shape).to(tensor.dtype)


def filled(shape: tuple[Any, ...], dtype: torch.dtype, draw: Callable[[], Any]) -> Tensor:
    """`shape` holds the sizes, or one list of them."""
    size = torch.empty(*shape or [()], device="meta").shape
    return torch.tensor([draw() for _ in range(size.numel())], dtype=dtype).reshape(size)


def rounded_to_fp16(tensor: Tensor) -> Tensor:
    """Values beyond the range of fp16 stay as they are: a case that has one is about it."""
    if not tensor.is_floating_point():
        return tensor
    rounded = tensor.half().to(tensor.dtype)
    return torch.where(rounded.isinf(), tensor, rounded)
