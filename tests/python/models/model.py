"""A model, and the files that its user would bring."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

Example = tuple[nn.Module, tuple[Tensor, ...]]


@dataclass(frozen=True)
class Exported:
    model: Path
    input: Path
    # Eager PyTorch's outputs, by the names that qnnspec gives them.
    expected: dict[str, Tensor]
    # What `input` holds, in the order of the model's arguments.
    inputs: tuple[Tensor, ...]
    input_names: tuple[str, ...]


@dataclass(frozen=True)
class Model:
    name: str
    build: Callable[[], Example]
    # The least ratio of signal to error, for each float output.
    cpu_db: float = 80
    htp_db: float = 45
    soc: str = "SM8750"
    # Whether `run_decompositions()` follows the export.
    decomposed: bool = False
    # Whether it is a whole network, which takes the emulator seconds.
    is_network: bool = False

    def export(self, folder: Path) -> Exported:
        torch.manual_seed(0)
        module, inputs = self.build()
        module.eval()
        with torch.no_grad():
            program = torch.export.export(module, inputs)
            if self.decomposed:
                program = program.run_decompositions()
            outputs = tree_leaves(module(*(tensor.clone() for tensor in inputs)))

        expected = {f"output_{at}": tensor for at, tensor in enumerate(outputs)}
        names = tuple(map(str, program.graph_signature.user_inputs))
        files = folder / "model.pt2", folder / "input.safetensors"
        exported = Exported(*files, expected, inputs, names)
        folder.mkdir(parents=True, exist_ok=True)
        torch.export.save(program, exported.model)
        save_file(dict(zip(names, inputs, strict=True)), exported.input)
        return exported


class Function(nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.function = function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


class Called(nn.Module):
    """A network whose own `forward` takes or gives more than tensors."""

    def __init__(self, network: nn.Module, call: Callable[..., Any]) -> None:
        super().__init__()
        self.network = network
        self.call = call

    def forward(self, *inputs: Tensor) -> Any:
        return self.call(self.network, *inputs)


def sqnr_db(actual: Tensor, expected: Tensor) -> float:
    noise = (actual.double() - expected.double()).square().sum()
    return float(10 * torch.log10(expected.double().square().sum() / noise)) if noise else math.inf


def architecture(build: Callable[[], Example], htp_db: float = 25) -> Model:
    return Model(build.__name__, build, cpu_db=70, htp_db=htp_db, is_network=True)


def in_both_forms(*models: Model) -> list[Model]:
    twins = (replace(model, name=f"{model.name}_decomposed", decomposed=True) for model in models)
    return [*models, *twins]


def as_trained(network: nn.Module) -> nn.Module:
    """New biases are zero and new branches nearly so, which would hide a fault in either."""
    with torch.no_grad():
        for layer in network.modules():
            if isinstance(layer, nn.Linear):
                layer.weight.normal_(std=layer.in_features**-0.5)
        for parameter in network.parameters():
            if parameter.min() == parameter.max():
                parameter.add_(0.2 * torch.randn_like(parameter))
    return network


def of_function(name: str, function: Callable[..., Any], *inputs: Callable[[], Tensor]) -> Model:
    return Model(name, lambda: (Function(function), tuple(make() for make in inputs)))


def normal(*shape: int) -> Callable[[], Tensor]:
    return lambda: torch.randn(shape)


def below(limit: int, *shape: int) -> Callable[[], Tensor]:
    return lambda: torch.randint(limit, shape)


def eighths(*shape: int) -> Callable[[], Tensor]:
    """Zeros and fractions of both signs that fp16 holds, so a cast of them has one right answer."""
    return lambda: (torch.randperm(torch.Size(shape).numel()).reshape(shape) % 31 - 15) / 8
