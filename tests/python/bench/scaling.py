"""How time and memory grow with ten times the specs, and with ten times the nodes."""

import json
import re
import shutil
from pathlib import Path

import torch
from torch import nn

from bench import measure
from models.model import Model

SPECS = Path(__file__).parents[3] / "specs"
LIMIT = 12
OP_NAME = re.compile(r"""op: (?:["']|>-\s+)?\w+::_*""")


def run(folder: Path, binary: Path, targets: measure.Targets) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    small, large = (regen(folder / f"specs_{times}", times, binary) for times in (1, 10))
    targets.at_most("Regen with 10 times the op specs: time", large.seconds / small.seconds, LIMIT)
    targets.at_most("And memory", large.peak_mib / small.peak_mib, LIMIT)

    small, large = (compiled(folder / f"model_{blocks}", blocks, binary) for blocks in (10, 100))
    own = [it.seconds - json.loads(it.stdout)["seconds"]["vendor"] for it in (small, large)]
    targets.at_most("Compile with 10 times the nodes: our time", own[1] / own[0], LIMIT)
    targets.at_most("And memory, with the vendor's", large.peak_mib / small.peak_mib, LIMIT)


def regen(folder: Path, times: int, binary: Path) -> measure.Run:
    """Each op spec is copied under other names."""
    specs = shutil.copytree(SPECS, folder / "specs")
    for spec in [path for path in specs.glob("ops/*/*.yaml") if path.stem != "helpers"]:
        for copy in range(1, times):
            family = spec.parent.with_name(f"{spec.parent.name}_{copy}")
            family.mkdir(exist_ok=True)
            text = OP_NAME.sub(rf"\g<0>copy{copy}", spec.read_text())
            (family / spec.name).write_text(text)
    return measure.median([binary, "regen", "--specs", specs, "--out", folder / "out"])


def compiled(folder: Path, blocks: int, binary: Path) -> measure.Run:
    def build() -> tuple[nn.Module, tuple[torch.Tensor]]:
        layers = (
            nn.TransformerEncoderLayer(16, 2, 32, activation=nn.ReLU6()) for _ in range(blocks)
        )
        return nn.Sequential(*layers), (torch.randn(8, 1, 16),)

    model = Model("blocks", build).export(folder).model
    output = folder / "model.bin"
    return measure.median([binary, "compile", model, "--soc", "SM8750", "--json", "-o", output])
