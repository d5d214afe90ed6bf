"""Whole image models. Their weights are seeded, so that the tests download nothing."""

import torch
import torchvision
from torch import Tensor, nn

from models.model import Example, Model


def resnet18() -> Example:
    return with_statistics(torchvision.models.resnet18()), (images(1),)


def images(count: int) -> Tensor:
    """Smooth shapes under fine noise, in the range of normalized photos."""
    shapes = nn.functional.interpolate(torch.randn(count, 3, 12, 12), size=224, mode="bicubic")
    return shapes + 0.2 * torch.randn_like(shapes)


def with_statistics(network: nn.Module) -> nn.Module:
    """Gives each batch norm work to do, as training would. A new one changes nothing."""
    with torch.no_grad():
        for norm in network.modules():
            if isinstance(norm, nn.BatchNorm2d):
                norm.momentum = 1.0
                norm.weight.uniform_(0.5, 1.5)
                norm.bias.normal_(std=0.2)
        network.train()(images(4))
    return network


MODELS = [Model("resnet18", resnet18, htp_db=40)]
