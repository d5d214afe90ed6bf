"""Whole image models. Their weights are seeded, so that the tests download nothing."""

from dataclasses import replace

import timm
import torch
from torch import Tensor, nn
from torchvision import models
from torchvision.models.segmentation.deeplabv3 import DeepLabHead, DeepLabV3

from models.model import Called, Example, Model, architecture, as_trained, in_both_forms


def resnet18() -> Example:
    return on_images(models.resnet18(), 224)


def mobilenet_v2() -> Example:
    stages = [[1, 16, 1, 1], [6, 24, 2, 2], [6, 32, 2, 2]]
    return on_images(models.MobileNetV2(10, inverted_residual_setting=stages), 64)


def efficientnet() -> Example:
    """Its "same" padding is uneven, as in TensorFlow."""
    return on_images(timm.create_model("test_efficientnet", pad_type="same"), 96)


def convnext() -> Example:
    network = timm.create_model("convnext_atto", depths=(1, 1, 1, 1), dims=(16, 32, 48, 64))
    return on_images(as_trained(network), 64)


def deeplab_v3() -> Example:
    """The head's dilations of 12, 24 and 36 reach past its map of 14 by 14."""
    features = models.mobilenet_v3_small().features[:5]
    backbone = Called(features, lambda network, x: {"out": network(x)})
    network = DeepLabV3(backbone, DeepLabHead(40, num_classes=5))
    return on_images(Called(network, lambda network, x: network(x)["out"]), 224)


def vit() -> Example:
    network = models.VisionTransformer(
        image_size=32, patch_size=8, num_layers=2, num_heads=4, hidden_dim=64, mlp_dim=128
    )
    return on_images(as_trained(network), 32)


def swin() -> Example:
    """The second block shifts its windows, which do not divide the map of 10 by 10."""
    network = models.SwinTransformer(
        patch_size=[4, 4], embed_dim=24, depths=[2, 1], num_heads=[2, 4], window_size=[4, 4]
    )
    return on_images(as_trained(network), 40)


def on_images(network: nn.Module, size: int) -> Example:
    return with_statistics(network, images(4, size)), (images(1, size),)


def images(count: int, size: int) -> Tensor:
    """Smooth shapes under fine noise, in the range of normalized photos."""
    shapes = nn.functional.interpolate(torch.randn(count, 3, 12, 12), size=size, mode="bicubic")
    return shapes + 0.2 * torch.randn_like(shapes)


def with_statistics(network: nn.Module, batch: Tensor) -> nn.Module:
    """Gives each batch norm work to do, as training would. A new one changes nothing."""
    with torch.no_grad():
        for norm in network.eval().modules():
            if isinstance(norm, nn.BatchNorm2d):
                norm.train()
                norm.momentum = 1.0
                norm.weight.uniform_(0.5, 1.5)
                norm.bias.normal_(std=0.2)
        network(batch)
    return network


DEEPLAB = architecture(deeplab_v3, htp_db=40)

MODELS = in_both_forms(
    Model("resnet18", resnet18, htp_db=40, is_network=True),
    DEEPLAB,
    replace(DEEPLAB, name="deeplab_v3_on_sa8295", soc="SA8295"),
    *map(architecture, [mobilenet_v2, efficientnet, convnext, vit, swin]),
)
