"""The layers that networks are drawn from.

Each is a function of the tensor that it will get. It gives `None` if it does not suit that tensor.
"""

import math
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Draw = Callable[[Tensor], nn.Module | None]

WIDTHS = [1, 2, 3, 4, 5, 7, 8, 8, 12, 16, 16, 20, 24, 32, 33, 48, 64]


class Apply(nn.Module):
    """A function with its arguments, which a report can print."""

    def __init__(self, function: Callable[..., Tensor], *args: Any, **options: Any) -> None:
        super().__init__()
        self.function, self.args, self.options = function, args, options

    def forward(self, *tensors: Tensor) -> Tensor:
        return self.function(*tensors, *self.args, **self.options)

    def __repr__(self) -> str:
        options = [f"{name}={value!r}" for name, value in self.options.items()]
        return f"{self.function.__name__}({', '.join(['x', *map(repr, self.args), *options])})"


class WithOperand(nn.Module):
    """A function of two tensors. The network gives the second as a constant or as an input."""

    def __init__(self, function: Callable[[Tensor, Tensor], Tensor], operand: Tensor) -> None:
        super().__init__()
        self.function, self.operand = function, nn.Buffer(operand)
        self.is_input = random.random() < 0.3

    def forward(self, x: Tensor, operand: Tensor | None = None) -> Tensor:
        return self.function(x, self.operand if operand is None else operand)

    def __repr__(self) -> str:
        kind = "input" if self.is_input else "constant"
        return f"{self.function.__name__}(x, {kind} of {tuple(self.operand.shape)})"


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.project, self.heads = nn.Linear(width, 3 * width), heads
        self.is_causal = random.random() < 0.3

    def forward(self, x: Tensor) -> Tensor:
        parts = self.project(x).unflatten(-1, (3, self.heads, -1)).movedim(-3, 0).transpose(-2, -3)
        query, key, value = parts
        mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=self.is_causal)
        return mixed.transpose(-2, -3).flatten(-2)

    def extra_repr(self) -> str:
        return f"heads={self.heads}, is_causal={self.is_causal}"


def divisor(number: int) -> int:
    return random.choice([it for it in range(1, number + 1) if number % it == 0])


def axis(x: Tensor) -> int:
    return random.randrange(x.dim())


def per_axis(x: Tensor, choices: list[int]) -> list[int]:
    """For each spatial axis, and more often than not the same for all."""
    drawn = random.choices(choices, k=x.dim() - 2)
    return drawn[:1] * len(drawn) if random.random() < 0.7 else drawn


def spatial(x: Tensor, kind: str, *args: Any, **options: Any) -> nn.Module | None:
    layer = getattr(nn, f"{kind}{x.dim() - 2}d", None)
    return layer(*args, **options) if layer else None


def convolution(kind: str, x: Tensor) -> nn.Module | None:
    channels = x.shape[1]
    groups = random.choice([1, 1, 1, channels, channels, divisor(channels)])
    filters = random.choice(WIDTHS) if groups == 1 else groups * random.choice([1, 1, 1, 2, 3])
    kernel, stride = per_axis(x, [1, 1, 2, 3, 3, 3, 4, 5, 7]), per_axis(x, [1, 1, 1, 2, 2, 3])
    padding = [taps // 2 if random.random() < 0.8 else 0 for taps in kernel]
    options: dict[str, Any] = {"groups": groups, "bias": random.random() < 0.7}
    if kind == "Conv":
        options["dilation"] = per_axis(x, [1, 1, 1, 1, 2, 3])
    else:
        options["output_padding"] = [random.randrange(step) for step in stride]
    return spatial(x, kind, channels, filters, kernel, stride, padding, **options)


def pool(x: Tensor) -> nn.Module | None:
    kind, kernel = random.choice(["AvgPool", "MaxPool"]), per_axis(x, [2, 2, 3, 3, 5])
    padding = [random.choice([0, taps // 2]) for taps in kernel]
    stride, ceil_mode = per_axis(x, [1, 2, 2, 3]), random.random() < 0.2
    return spatial(x, kind, kernel, stride, padding, ceil_mode=ceil_mode)


def adaptive_pool(x: Tensor) -> nn.Module | None:
    kind = random.choice(["AdaptiveAvgPool", "AdaptiveMaxPool"])
    return spatial(x, kind, per_axis(x, [1, 2, 3, 4, 7]))


def resize(x: Tensor) -> nn.Module | None:
    if x.dim() < 3:
        return None
    mode = random.choice(["nearest", ["linear", "bilinear", "trilinear"][x.dim() - 3]])
    sizes = [random.choice([2 * size, 2 * size, size + 3, size // 2 + 1]) for size in x.shape[2:]]
    align_corners = None if mode == "nearest" else random.random() < 0.5
    return Apply(functional.interpolate, sizes, mode=mode, align_corners=align_corners)


def norm(x: Tensor) -> nn.Module | None:
    """Over so few elements, a norm is a step function, which no precision holds."""
    groups = divisor(x.shape[1])
    norms = [
        (x.shape[-1], nn.LayerNorm(x.shape[-1])),
        (x.shape[-1], nn.RMSNorm(x.shape[-1], eps=1e-5)),
        (x.shape[-1], Apply(functional.normalize, dim=-1)),
        (x[0].numel() // groups, nn.GroupNorm(groups, x.shape[1])),
        (math.prod(x.shape[2:]), spatial(x, "InstanceNorm", x.shape[1], affine=True)),
        (x.numel(), spatial(x, "BatchNorm", x.shape[1])),
    ]
    count, layer = random.choice(norms)
    return layer if count > 3 else None


def activation(x: Tensor) -> nn.Module:
    layers = [
        *(nn.ReLU(), nn.ReLU(), nn.ReLU6(), nn.LeakyReLU(0.1), nn.PReLU(x.shape[1]), nn.ELU()),
        *(nn.GELU(), nn.GELU("tanh"), nn.SiLU(), nn.Mish(), nn.Softplus(), nn.Tanh()),
        *(nn.Sigmoid(), nn.Hardswish(), nn.Hardsigmoid(), nn.Hardtanh(-0.5, 1.5)),
        *(nn.Softmax(axis(x)), nn.Softmax(-1), nn.LogSoftmax(-1), nn.GLU(axis(x))),
        *(Apply(torch.abs), Apply(torch.square), Apply(torch.sin), Apply(torch.erf)),
        *(Apply(leaky_by_where), Apply(log_of_size)),
        Apply(torch.mul, random.choice([-1.0, 0.125, 3.0])),
        Apply(torch.add, random.choice([-1.0, 0.5])),
    ]
    return random.choice(layers)


def leaky_by_where(x: Tensor) -> Tensor:
    return torch.where(x > 0, x, x * 0.1)


def log_of_size(x: Tensor) -> Tensor:
    return (x.abs() + 1).log()


def fill(x: Tensor, mask: Tensor) -> Tensor:
    return x.masked_fill(mask > 0.5, 2.0)


def divide(x: Tensor, by: Tensor) -> Tensor:
    return x / (by.abs() + 0.5)


def broadcast(x: Tensor) -> nn.Module:
    functions: list[Callable[[Tensor, Tensor], Tensor]] = [
        *(torch.add, torch.add, torch.sub, torch.mul),
        *(torch.maximum, torch.minimum, fill, divide),
    ]
    shape = [random.choice([1, size, size]) for size in x.shape][axis(x) :]
    return WithOperand(random.choice(functions), torch.randn(shape))


def matmul(x: Tensor) -> nn.Module:
    batch = x.shape[:-2][axis(x) :]
    operand = torch.randn(*batch, x.shape[-1], random.choice(WIDTHS)) * x.shape[-1] ** -0.5
    return WithOperand(torch.matmul, operand)


def with_statistic(x: Tensor, combine: str, statistic: str, axes: list[int]) -> Tensor:
    result: Tensor = getattr(x, combine)(getattr(x, statistic)(axes, keepdim=True))
    return result


def reduction(x: Tensor) -> nn.Module:
    axes = sorted(random.sample(range(x.dim()), random.choice([1, 1, 2])))
    statistic = random.choice(["mean", "mean", "sum", "amax", "amin", "std", "var"])
    if random.random() < 0.6:
        return Apply(with_statistic, random.choice(["sub", "mul"]), statistic, axes)
    return Apply(getattr(torch, statistic), axes, keepdim=random.random() < 0.5)


def pad(x: Tensor) -> nn.Module:
    mode = random.choice(["constant", "constant", "reflect", "replicate"])
    axes = random.randint(1, x.dim() - 1) if mode == "constant" else max(x.dim() - 2, 1)
    value = random.choice([0.0, 0.0, -1.0]) if mode == "constant" else None
    return Apply(functional.pad, random.choices([0, 1, 1, 2], k=2 * axes), mode, value)


def part(x: Tensor, along: int, start: int, step: int) -> Tensor:
    return x[(slice(None),) * along + (slice(start, None, step),)]


def selection(x: Tensor) -> nn.Module:
    along = axis(x)
    size = x.shape[along]

    def index_select(x: Tensor, indices: Tensor) -> Tensor:
        return x.index_select(along, indices)

    layers = [
        Apply(part, along, random.randint(0, size // 2), random.choice([1, 1, 2, 3])),
        Apply(torch.select, along, random.randrange(size)),
        WithOperand(index_select, torch.randint(size, [random.choice(WIDTHS)])),
        Apply(torch.flip, [along]),
        Apply(torch.roll, random.randint(1, 3), along),
        Apply(torch.repeat_interleave, 2, along),
        Apply(torch.cumsum, along),
    ]
    return random.choice(layers)


def view(x: Tensor) -> nn.Module:
    first, second = sorted(random.sample(range(x.dim()), 2))
    layers = [
        Apply(torch.permute, random.sample(range(x.dim()), x.dim())),
        Apply(torch.transpose, first, second),
        Apply(torch.flatten, second - 1, second),
        Apply(torch.unflatten, second, (divisor(x.shape[second]), -1)),
        Apply(torch.unsqueeze, second),
        random.choice([nn.PixelShuffle(2), nn.PixelUnshuffle(2)]),
    ]
    return random.choice(layers)


# Each with how often it is drawn.
LAYERS: list[tuple[Draw, int]] = [
    (partial(convolution, "Conv"), 5),
    (partial(convolution, "ConvTranspose"), 1),
    (lambda x: nn.Linear(x.shape[-1], random.choice(WIDTHS), random.random() < 0.8), 4),
    (lambda x: Attention(x.shape[-1], divisor(x.shape[-1])) if x.dim() < 5 else None, 1),
    (matmul, 1),
    (norm, 3),
    (activation, 6),
    (broadcast, 3),
    (reduction, 2),
    (pool, 2),
    (adaptive_pool, 1),
    (resize, 1),
    (pad, 1),
    (selection, 2),
    (view, 4),
]
