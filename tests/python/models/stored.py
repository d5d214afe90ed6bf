"""Records what a release stores for some small models, for the tests in `tests/released`.

    python -m models.stored RELEASED_BINARY FOLDER

Each model has a pattern whose lowering is apt to change.
"""

import subprocess
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from models.model import Called, Example, Function, as_trained

# The SoC, the SDK and the precision.
TARGETS = [("SAR2230P", "2.51", "w8a8"), ("SM8750", "2.51", "w8a16"), ("SM8750", "2.47", "w8a16")]


def convolutions() -> Example:
    layers = nn.Sequential(
        *(nn.Conv2d(3, 4, 3, 2, 1), nn.BatchNorm2d(4), nn.ReLU6()),
        *(nn.Conv2d(4, 12, 3, 3, 1, groups=4), nn.Hardswish()),
        *(nn.ConvTranspose2d(12, 12, 3, 2, 1, 1, groups=12), nn.Conv2d(12, 3, 1), nn.Tanh()),
        *(nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.Linear(12, 5)),
    )
    return layers, (torch.randn(1, 3, 16, 16),)


def decoder() -> Example:
    def forward(parts: nn.ModuleList, ids: Tensor) -> Tensor:
        table, norm, project, gate = parts
        x = table(ids)
        query, key, value = project(norm(x)).view(1, 32, 3, 2, 4).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        return functional.silu(gate(x + mixed.transpose(1, 2).flatten(2)))

    parts = [nn.Embedding(32, 8), nn.RMSNorm(8, eps=1e-5), nn.Linear(8, 24), nn.Linear(8, 8)]
    return Called(nn.ModuleList(parts), forward), (torch.randperm(32)[None],)


def five_axes() -> Example:
    def forward(linear: nn.Module, x: Tensor) -> Tensor:
        return functional.pad(linear(x), (0, 1), value=-1.0)

    return Called(nn.Linear(7, 8), forward), (torch.randn(1, 5, 12, 8, 7),)


def statistics() -> Example:
    def forward(x: Tensor) -> tuple[Tensor, ...]:
        variance, mean = torch.var_mean(x, 1, correction=0, keepdim=True)
        normed = (x - mean) / (variance + 1e-6).sqrt()
        return normed, functional.normalize(x, dim=-1), (x.abs() + 0.1).clamp(min=1e-10).log()

    return Function(forward), (torch.randn(2, 8, 6),)


def positions() -> Example:
    def forward(x: Tensor, at: Tensor) -> Tensor:
        angles = at[:, None].float() * 10.0 ** -(torch.arange(8) / 8)
        return x * angles.cos() + angles.sin()

    return Function(forward), (torch.randn(6, 8), torch.arange(6))


def record(binary: str, folder: Path, example: Example) -> None:
    module, inputs = as_trained(example[0]).eval(), example[1]
    program = torch.export.export(module, inputs)
    for node in program.graph.nodes:
        node.meta.pop("stack_trace", None)
    program.example_inputs = None
    folder.mkdir(parents=True)
    torch.export.save(program, folder / "model.pt2")
    names = map(str, program.graph_signature.user_inputs)
    save_file(dict(zip(names, inputs, strict=True)), folder / "input.safetensors")
    for soc, sdk, precision in TARGETS:
        stem = f"{soc}-{sdk}-{precision}"
        command = (
            f"run model.pt2 --backend cpu --soc {soc} --sdk {sdk} --precision {precision} "
            f"--calibration input.safetensors --save-encodings {stem}.json "
            f"--input input.safetensors --output {stem}.safetensors"
        )
        subprocess.run([binary, *command.split()], cwd=folder, check=True)


if __name__ == "__main__":
    torch.manual_seed(0)
    for build in (convolutions, decoder, five_axes, statistics, positions):
        record(sys.argv[1], Path(sys.argv[2], build.__name__), build())
