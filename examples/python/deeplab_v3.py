"""Semantic segmentation with torchvision's DeepLabV3, in fp16 on the SA8295.

python deeplab_v3.py deeplab_v3.pte
"""

import argparse
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn
from torchvision.models.segmentation import deeplabv3_mobilenet_v3_large

from qnnspec import Soc
from qnnspec.executorch import lower


class Segmenter(nn.Module):
    """From a normalized image to a score for each class at each pixel."""

    def __init__(self, *, pretrained: bool) -> None:
        super().__init__()
        weights = "DEFAULT" if pretrained else None
        self.network = deeplabv3_mobilenet_v3_large(weights=weights, weights_backbone=None)

    def forward(self, image: Tensor) -> Tensor:
        return cast(Tensor, self.network(image)["out"])


def write_pte(model: nn.Module, path: Path) -> None:
    program = torch.export.export(model.eval(), (torch.randn(1, 3, 224, 224),))
    path.write_bytes(lower(program, soc=Soc.SA8295).buffer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Compiles DeepLabV3 for the SA8295.")
    parser.add_argument("output", type=Path)
    parser.add_argument("--untrained", action="store_true", help="do not download the weights")
    options = parser.parse_args()
    write_pte(Segmenter(pretrained=not options.untrained), options.output)
