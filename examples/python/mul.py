"""The smallest whole flow: post-training quantization, a `.pte`, and an ETRecord to go with it.

python mul.py OUT_DIR
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn

from qnnspec import Soc
from qnnspec.executorch import lower


class Mul(nn.Module):
    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        return x * y


def sample() -> tuple[Tensor, Tensor]:
    return torch.randn(3, 2), torch.randn(3, 2)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    lowered = lower(
        torch.export.export(Mul(), sample()),
        soc=Soc.SAR2230P,  # It has no fp16, so the model must be quantized.
        precision="w8a8",
        calibration=(sample() for _ in range(32)),
        etrecord=folder / "etrecord.bin",
    )
    (folder / "mul.pte").write_bytes(lowered.buffer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes mul.pte and etrecord.bin.")
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
