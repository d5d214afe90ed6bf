"""Faults that the vendor library shows only on some shapes, or when it fuses ops.

Many short chains of layers run side by side in one model. On each, the emulator must do about as
well as the CPU, with no repair.
"""

import random
from itertools import product

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

from models.model import Function, Model, as_trained, sqnr_db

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
    """Each of these is wrong without a file of `specs/faults/`, or a constraint of `specs/qnn/`."""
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
    chains.append(("cumsum > relu", Function(lambda x: (x * 2).cumsum(-1).relu()), (15, 12)))
    cut = Function(lambda x: x.log_softmax(-1).clamp(min=-0.5))
    chains.append(("log_softmax > clamp", cut, (384, 3)))
    chains.append(("nearly even pairs", Function(lambda x: (x / 9).log_softmax(-1)), (64, 2)))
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
        flags = ["--backend", backend, "--soc", soc, "--precision", precision, "--no-verify"]
        flags += [] if precision == "fp16" else ["--calibration", exported.input]
        qnnspec("run", exported.model, *flags, "--input", exported.input, "--output", output)
        outputs = load_file(output)
        return [sqnr_db(outputs[name], expected) for name, expected in exported.expected.items()]

    return [
        f"{name}: {emulated:.0f} dB, but {simulated:.0f} dB simulated"
        for name, emulated, simulated in zip(names, scores("htp"), scores("cpu"), strict=True)
        if not emulated >= min(simulated - MARGIN_DB, ENOUGH_DB)
    ]


@pytest.fixture(scope="module", params=[known_faults, random_pools])
def chains(request, tmp_path_factory):
    return export(request.param, 0, tmp_path_factory.mktemp("chains"))


@pytest.mark.parametrize(
    ("soc", "precision"),
    [("SM8750", "fp16"), ("SA8295", "fp16"), ("SAR2230P", "w8a8"), ("SM8650", "w8a16")],
)
def test_the_emulator_does_as_well_as_its_simulation(qnnspec, chains, soc, precision):
    found = faults(qnnspec, *chains, soc, precision)
    assert not found, "\n".join(found)
