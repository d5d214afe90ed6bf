"""The smallest model of each family of torchvision and timm, with its own default options."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import timm
import torch
from torchvision import models

from models.model import Called, Example

Families = dict[str, Callable[[], Example]]

IMAGE = (1, 3, 224, 224)
# The words that timm's names use for sizes, smallest first.
SMALL = ("atto", "femto", "pico", "xxs", "nano", "tiny", "xs", "t0", "b0", "small", "_s", "_t")
# Of so many names that sound small, the one with the fewest parameters is taken.
CANDIDATES = 3


def of_torchvision() -> Families:
    def size(name: str) -> int:
        return int(next(iter(models.get_model_weights(name))).meta["num_params"])

    def family(name: str) -> str:
        return str(models.get_model_builder(name).__module__).removeprefix("torchvision.models.")

    def build(name: str, options: dict[str, Any], shapes: list[tuple[int, ...]]) -> Example:
        return models.get_model(name, **options), tuple(map(torch.randn, shapes))

    # The option only stops a download.
    offline = {"weights_backbone": None}
    kinds: list[tuple[Any, dict[str, Any], list[tuple[int, ...]]]] = [
        (models, {}, [IMAGE]),
        (models.segmentation, offline, [IMAGE]),
        (models.detection, offline, [IMAGE]),
        (models.video, {}, [(1, 3, 16, 224, 224)]),
        (models.optical_flow, {}, [(1, 3, 128, 128)] * 2),
    ]
    return {
        name: partial(build, min(members, key=size), options, shapes)
        for module, options, shapes in kinds
        for name, members in groupby(sorted(models.list_models(module), key=family), family)
    }


def of_timm() -> Families:
    def rank(name: str) -> tuple[int, int]:
        return next((at for at, word in enumerate(SMALL) if word in name), len(SMALL)), len(name)

    def size(name: str) -> int:
        with torch.device("meta"):
            return sum(weight.numel() for weight in timm.create_model(name).parameters())

    def build(family: str) -> Example:
        names = sorted(timm.list_models(module=family), key=rank)
        network: Any = timm.create_model(min(names[:CANDIDATES], key=size))
        image = torch.randn(1, *network.pretrained_cfg["input_size"])
        return Called(network, lambda network, x: network(x)), (image,)

    return {family: partial(build, family) for family in timm.list_modules()}
