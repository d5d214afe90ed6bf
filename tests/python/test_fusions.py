"""Hunts for faults that the vendor library shows only on some shapes, or when it fuses ops.

Many short chains of layers run side by side in one model. On each, the emulator must do about as
well as its simulation on the CPU.
"""

import random
from itertools import product

import pytest
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from models.model import Function, Model, as_trained
from test_models import sqnr_db

# A fault gives under 25 dB. Rounding costs the emulator a few dB, and more where both are exact.
MARGIN_DB = 6
ENOUGH_DB = 35


class WithConstant(nn.Module):
    def __init__(self, function, shape):
        super().__init__()
        self.function = function
        self.constant = nn.Buffer(torch.randn(shape))

    def forward(self, x):
        return self.function(x, self.constant)


class SideBySide(nn.ModuleList):
    def forward(self, *inputs):
        return tuple(chain(x) for chain, x in zip(self, inputs, strict=True))


def plain(function):
    return lambda shape: Function(function)


def broadcast(function):
    """The second operand has size 1 on a random set of axes."""
    return lambda shape: WithConstant(function, [random.choice([1, size]) for size in shape])


def spatial(kind, arguments):
    """A layer such as `nn.Conv2d`, for as many axes as follow the channels."""

    def build(shape):
        if len(shape) < 3:
            return nn.Identity()
        return getattr(nn, f"{kind}{len(shape) - 2}d")(*arguments(shape[1]))

    return build


def resize(mode):
    def double_last_axis(x):
        images = x.reshape(x.shape[0], -1, x.shape[-2] if x.dim() > 2 else 1, x.shape[-1])
        doubled = functional.interpolate(images, scale_factor=(1, 2), mode=mode)
        return doubled.reshape(*x.shape[:-1], -1)

    return plain(double_last_axis)


LAYERS = {
    "add": broadcast(torch.add),
    "sub": broadcast(torch.sub),
    "mul": broadcast(torch.mul),
    "fill": broadcast(lambda x, mask: x.masked_fill(mask > 1, -2)),
    "add_first": plain(lambda x: x + x[:1].tanh()),
    "scale": plain(lambda x: x * 0.125),
    "center": plain(lambda x: x - x.mean(-1, keepdim=True)),
    "excite": plain(lambda x: x * x.mean(-2, keepdim=True).sigmoid()),
    "relu": plain(functional.relu),
    "gelu": plain(functional.gelu),
    "silu": plain(functional.silu),
    "sigmoid": plain(functional.sigmoid),
    "hardswish": plain(functional.hardswish),
    "softmax": plain(lambda x: x.softmax(-1)),
    "layer_norm": lambda shape: nn.LayerNorm(shape[-1]),
    "rms_norm": lambda shape: nn.RMSNorm(shape[-1], eps=1e-5),
    "group_norm": lambda shape: nn.GroupNorm(2 - shape[1] % 2, shape[1]),
    "linear": lambda shape: nn.Linear(shape[-1], shape[-1]),
    "attention": plain(lambda x: functional.scaled_dot_product_attention(x / 2, x.flip(-1), x)),
    "conv": spatial("Conv", lambda channels: (channels, channels, 3, 1, 1)),
    "strided_conv": spatial("Conv", lambda channels: (channels, channels, 3, 2, 1)),
    "pointwise_conv": spatial("Conv", lambda channels: (channels, 2 * channels, 1)),
    "depthwise_conv": spatial("Conv", lambda channels: (channels, channels, 3, 1, 1, 1, channels)),
    "transposed_conv": spatial("ConvTranspose", lambda channels: (channels, channels, 2, 2)),
    "max_pool": spatial("MaxPool", lambda channels: (3, 2, 1)),
    "avg_pool": plain(lambda x: functional.avg_pool1d(x.flatten(0, -2), 3, 1, 1).view(x.shape)),
    "nearest": resize("nearest"),
    "bilinear": resize("bilinear"),
    "pad": plain(lambda x: functional.pad(x, (1, 2, 1, 0))),
    "cat": plain(lambda x: torch.cat([x, x.tanh()], 1)),
    "roll": plain(lambda x: x.roll(1, 1)),
    "transpose": plain(lambda x: x.transpose(1, -1).contiguous()),
}


def random_chain(shape):
    names, layers, x = random.choices(list(LAYERS), k=3), [], torch.randn(shape)
    for name in names:
        layers.append(LAYERS[name](x.shape))
        x = layers[-1](x)
    return f"{' > '.join(names)} on {shape}", nn.Sequential(*layers), shape


def random_chains():
    shapes = [(8, 64), (2, 12, 64), (3, 16, 20), (1, 12, 8, 32), (2, 6, 1, 32), (1, 4, 3, 4, 8)]
    return [random_chain(shape) for shape in shapes for _ in range(12)]


def random_pool():
    axes = random.choice([1, 2, 2, 2, 3])
    kernel = [random.choice([2, 3, 3, 4, 5]) for _ in range(axes)]
    stride = [random.choice([1, 1, 2, 3]) for _ in range(axes)]
    if random.random() < 0.5:
        kernel, stride = kernel[:1] * axes, stride[:1] * axes
    padding = [random.choice([0, taps // 2, taps // 2, taps // 2]) for taps in kernel]
    # PyTorch's 3-D pools need an input that holds the kernel.
    least = [taps - 2 * pad * (axes < 3) for taps, pad in zip(kernel, padding, strict=True)]
    sizes = [max(size, random.choice([1, 2, 3, 4, 7, 8, 17])) for size in least]
    options = {"ceil_mode": random.random() < 0.25}
    kind = random.choice(["Avg", "Avg", "Avg", "Max"])
    if kind == "Avg":
        options["count_include_pad"] = random.random() < 0.5
    pool = getattr(nn, f"{kind}Pool{axes}d")(kernel, stride, padding, **options)
    shape = (random.choice([1, 2]), random.choice([3, 40]), *sizes)
    return f"{pool} with {options} on {shape}", pool, shape


def random_pools():
    return [random_pool() for _ in range(60)]


def known_faults():
    """Each of these is wrong without a fallback or a constraint of `specs/qnn/`."""
    chains = []
    for norm, shape in product([nn.LayerNorm, nn.RMSNorm], [(2, 12, 64), (2, 16, 64)]):
        for between in (nn.Identity(), nn.Sigmoid(), nn.Flatten(0, 1)):
            chain = nn.Sequential(WithConstant(torch.add, shape[1:]), between, norm(64))
            chains.append((f"add > {between} > {norm.__name__} on {shape}", chain, shape))
    for shape in [(12, 1, 64), (1, 9, 2, 128), (1, 16, 8, 32), (3, 16, 20)]:
        chains.append((f"RMSNorm on {shape}", nn.RMSNorm(shape[-1]), shape))
    gated = nn.Sequential(nn.Linear(32, 32), nn.SiLU(), nn.Linear(32, 8))
    chains.append(("linear > silu > linear", gated, (1, 32, 8, 32)))
    pieces = nn.Sequential(nn.Linear(3, 20), nn.Unflatten(1, (5, 4)), nn.Linear(4, 1), nn.Flatten())
    chains.append(("linear > linear on its pieces", pieces, (1, 3)))
    turned = Function(lambda x: x.tanh().mT.softmax(-1))
    chains.append(("tanh > transpose > softmax", turned, (1, 1, 64, 32)))
    joined = Function(lambda x: torch.cat([(x * 1.1).clamp(-0.5, 0.5), (x * 9).tanh() * 0.9], 1))
    chains.append(("scale > clamp > cat with a wider range", joined, (2, 8, 6, 6)))
    chains.append(("maximum at rank 5", Function(lambda x: x.maximum(x / 8)), (1, 4, 3, 4, 8)))
    chains.append(("relu > sigmoid", nn.Sequential(nn.ReLU(), nn.Sigmoid()), (1, 4, 3, 4, 8)))
    scaled = nn.Sequential(nn.GroupNorm(2, 6), WithConstant(torch.mul, (2, 6, 1, 1)))
    nearly_even = Function(lambda x: (x / 100).softmax(-1))
    return [*chains, ("GroupNorm > mul", scaled, (2, 6, 1, 32)), ("softmax", nearly_even, (12, 8))]


def export(make_chains, seed, folder):
    """The chains' names, and their model."""
    random.seed(seed)
    torch.manual_seed(seed)
    names, chains, shapes = zip(*make_chains(), strict=True)
    example = as_trained(SideBySide(chains)), tuple(map(torch.randn, shapes))
    return names, Model("chains", lambda: example).export(folder)


def faults(qnnspec, names, exported, soc, precision):
    def scores(backend):
        output = exported.model.with_name("output.safetensors")
        flags = ["--backend", backend, "--soc", soc, "--precision", precision]
        flags += [] if precision == "fp16" else ["--calibration", exported.input]
        qnnspec("run", exported.model, *flags, "--input", exported.input, "--output", output)
        outputs = load_file(output)
        return [sqnr_db(outputs[name], expected) for name, expected in exported.expected.items()]

    return [
        f"{name}: {emulated:.0f} dB, but {simulated:.0f} dB simulated"
        for name, emulated, simulated in zip(names, scores("htp"), scores("cpu"), strict=True)
        if not emulated >= min(simulated - MARGIN_DB, ENOUGH_DB)
    ]


@pytest.fixture(scope="module", params=[known_faults, random_pools, random_chains])
def chains(request, tmp_path_factory):
    return export(request.param, 0, tmp_path_factory.mktemp("chains"))


@pytest.mark.parametrize(
    ("soc", "precision"),
    [("SM8750", "fp16"), ("SA8295", "fp16"), ("SAR2230P", "w8a8"), ("SM8650", "w8a16")],
)
def test_the_emulator_does_as_well_as_its_simulation(qnnspec, chains, soc, precision):
    found = faults(qnnspec, *chains, soc, precision)
    assert not found, "\n".join(found)
