"""Models that the vendor's library gets wrong without `specs/faults/`, each with such a target."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.model import Called, Model, normal


@dataclass(frozen=True)
class Faulty:
    model: Model
    precision: str


def faulty(
    name: str,
    precision: str,
    layer: Callable[[], nn.Module],
    call: Callable[..., Any],
    *inputs: Callable[[], Tensor],
) -> Faulty:
    model = Model(name, lambda: (Called(layer(), call), tuple(make() for make in inputs)))
    return Faulty(model, precision)


def alone(layer: nn.Module, x: Tensor) -> Any:
    return layer(x)


UPSAMPLER = faulty(
    "upsampler",
    "fp16",
    lambda: nn.ConvTranspose2d(16, 16, 3, stride=2, padding=1, output_padding=1, groups=16),
    lambda layer, x: layer(x * 2).relu(),
    normal(1, 16, 12, 12),
)
# It compiles, and crashes the emulator.
TURNED_VOLUME = faulty(
    "turned_volume",
    "fp16",
    lambda: nn.Linear(7, 8),
    lambda layer, x: layer(x).permute(0, 2, 4, 3, 1),
    normal(1, 5, 12, 8, 7),
)
# It is only 3.7% off.
SMALL_TANH = faulty(
    "small_tanh",
    "fp16",
    lambda: nn.Conv2d(16, 4, 3, padding=1, bias=False),
    lambda layer, x: layer(x).tanh(),
    lambda: torch.randn(1, 16, 8, 8) / 20,
)
# It is wrong only where the last row is read.
NARROW_TABLE = faulty(
    "narrow_table", "w8a16", lambda: nn.Embedding(32, 4), alone, lambda: torch.arange(48)[None] % 32
)
# It does not compile.
NORM_OF_ONE = faulty(
    "norm_of_one", "w8a8", lambda: nn.RMSNorm(1, eps=1e-5), alone, normal(1, 32, 1, 1)
)
PADDED_LAYER = faulty(
    "padded_layer",
    "w8a8",
    lambda: nn.Linear(8, 8),
    lambda layer, x: functional.pad(layer(x), (0, 1), value=-1.0),
    normal(2, 6, 10, 8),
)
# No equivalent form mends it.
STEEP_ARCTANGENT = faulty(
    "steep_arctangent",
    "fp16",
    nn.Identity,
    lambda _, x: x.atan(),
    lambda: 40_000 + 20_000 * torch.rand(4, 8),
)

REPAIRABLE = [UPSAMPLER, TURNED_VOLUME, SMALL_TANH, NARROW_TABLE, NORM_OF_ONE, PADDED_LAYER]
