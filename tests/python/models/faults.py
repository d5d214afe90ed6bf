"""Models with a fault planted in them, for the debugger to find."""

import torch
from torch import Tensor

from models.model import normal, of_function


def overflow(x: Tensor) -> Tensor:
    """The square passes 65504, and tanh gives 1 all the same."""
    large = (x.abs() + 1) * 300
    return torch.tanh(large.square()) + x


def shared_range(x: Tensor) -> Tensor:
    """The small part is drowned by the large one, which then counts for little."""
    joined = torch.cat([torch.tanh(x), x[:, :8] * 100], dim=1)
    return (joined * torch.tensor([1.0] * 64 + [0.0] * 8)).sum(dim=1)


OVERFLOW = of_function("overflow", overflow, normal(4, 64))
SHARED_RANGE = of_function("shared_range", shared_range, normal(4, 64))
