"""Draws a network from a seed, and gives the smaller ones that it contains."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from hunt.layers import LAYERS, WIDTHS, Apply, WithOperand, axis
from models.model import Exported, Model, as_trained

MOST_ELEMENTS = 20_000
# Values stay where fp16 holds them and their squares, as in a trained network.
LARGEST, LEAST_SPREAD = 100.0, 0.02


class Branch(nn.Module):
    """Joins a tensor with what some layers make of it."""

    def __init__(self, side: Sequence[nn.Module], join: Apply) -> None:
        super().__init__()
        self.side, self.join = nn.Sequential(*side), join

    def forward(self, x: Tensor) -> Tensor:
        joined: Tensor = self.join(x, self.side(x))
        return joined


class Chain(nn.ModuleList):
    def forward(self, x: Tensor, *operands: Tensor) -> Tensor:
        given = iter(operands)
        for layer in self:
            x = layer(x, next(given)) if takes_input(layer) else layer(x)
        return x


@dataclass(frozen=True)
class Network:
    layers: tuple[nn.Module, ...]
    input: Tensor
    decomposed: bool

    def export(self, folder: Path) -> Exported:
        operands = [it.get_buffer("operand").clone() for it in self.layers if takes_input(it)]
        example = Chain(self.layers), (self.input.contiguous(), *operands)
        return Model("network", lambda: example, decomposed=self.decomposed).export(folder)

    def parts(self) -> Iterator["Network"]:
        """Each with one simplification, and with every other layer's shapes as they are."""
        values = [self.input]
        for layer in self.layers:
            values.append(layer(values[-1]).detach())
        for count in range(1, len(self.layers)):
            yield replace(self, layers=self.layers[:count])
            yield replace(self, layers=self.layers[-count:], input=values[-count - 1])
        for at in range(1, len(self.layers) - 1):
            if values[at].shape == values[at + 1].shape:
                yield replace(self, layers=self.layers[:at] + self.layers[at + 1 :])
        if self.decomposed:
            yield replace(self, decomposed=False)

    def shrunk(self, fails: Callable[["Network"], bool]) -> "Network":
        smaller = next(filter(fails, self.parts()), None)
        return smaller.shrunk(fails) if smaller else self

    def __str__(self) -> str:
        form = ", after run_decompositions()" if self.decomposed else ""
        return "\n".join([f"on {tuple(self.input.shape)}{form}:", *map(repr, self.layers)])


def draw(seed: int) -> Network:
    random.seed(seed)
    torch.manual_seed(seed)
    sides = random.choices([1, 3, 4, 5, 7, 8, 12, 14, 16, 19], k=random.choice([0, 1, 1, 2, 2, 3]))
    shape = [random.choice([1, 1, 1, 2, 3]), random.choice(WIDTHS), *sides]
    while torch.Size(shape).numel() > MOST_ELEMENTS:
        shape[shape.index(max(shape))] //= 2
    input = torch.randn(shape)
    first: list[nn.Module] = []
    if len(shape) < 5 and random.random() < 0.1:
        rows = random.choice([5, 32, 100])
        input, first = torch.randint(rows, shape[:3]), [nn.Embedding(rows, random.choice(WIDTHS))]
    with torch.no_grad():
        rest = draw_layers(nn.Sequential(*first)(input), random.randint(4, 15) - len(first))
    return Network((*first, *rest), input, decomposed=random.random() < 0.5)


def draw_layers(x: Tensor, count: int, branches: bool = True) -> list[nn.Module]:
    layers: list[nn.Module] = []
    draws, weights = zip(*LAYERS, strict=True)
    while len(layers) < count:
        is_branch = branches and random.random() < 0.2
        layer = branch(x) if is_branch else random.choices(draws, weights)[0](x)
        if layer is not None and (y := result(as_trained(layer).eval(), x)) is not None:
            layers.append(layer)
            x = y
    return layers


def branch(x: Tensor) -> nn.Module:
    joins = [Apply(torch.add), Apply(torch.add), Apply(gate), Apply(concatenate, axis(x))]
    return Branch(draw_layers(x, random.randint(1, 3), branches=False), random.choice(joins))


def gate(x: Tensor, by: Tensor) -> Tensor:
    return x * by.sigmoid()


def concatenate(x: Tensor, other: Tensor, along: int) -> Tensor:
    return torch.cat([x, other], along)


def result(layer: nn.Module, x: Tensor) -> Tensor | None:
    """`None` if PyTorch refuses the layer, or if its result is no use to the next."""
    try:
        y: Tensor = layer(x)
    except (RuntimeError, ValueError, IndexError):
        return None
    fits = 2 <= y.dim() <= 5 and 8 <= y.numel() <= MOST_ELEMENTS
    return y if fits and y.abs().max() < LARGEST and y.std() > LEAST_SPREAD else None


def takes_input(layer: nn.Module) -> bool:
    return isinstance(layer, WithOperand) and layer.is_input
