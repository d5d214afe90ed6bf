"""Writes through views, with the base and its other views read afterwards, in both export forms."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from models.model import Exported, Model, normal, of_function

Tensors = tuple[Tensor, ...]


class Decomposed(Model):
    """A model as `run_decompositions()` leaves it, with scatters in place of its writes."""

    def export(self, folder: Path) -> Exported:
        exported = super().export(folder)
        torch.export.save(torch.export.load(exported.model).run_decompositions(), exported.model)
        return exported


def slices(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    row, corner = base[1], base[2:, ::2]
    before = row + 1
    base[:, 0] = y[:, 1]
    base[1:].mul_(2)
    base[-1, 1::2] = y[0, :3]
    base.narrow(1, -2, 2).add_(y[:, :2])
    return base, row, corner, before


def transposes(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    turned, cube = base.t(), base.view(2, 2, 6).permute(2, 0, 1)
    turned[1:3].add_(y.T[:2])
    cube[4].mul_(-3)
    base.diagonal(1).copy_(y[:, 0])
    base.unflatten(1, (2, 3)).movedim(0, -1)[1, 2].relu_()
    return base, turned, cube


def splits(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    left, middle, right = base.split([1, 3, 2], dim=1)
    top, bottom = base.chunk(2)
    middle.mul_(y[:, :3])
    bottom.add_(top)
    base.unbind(1)[-1].copy_(left.squeeze(1))
    base.tensor_split(3)[1].mul_(0.5)
    return base, left, middle, right, top, bottom


def reshapes(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    shared, copied = base.reshape(3, 8), base.t().reshape(3, 8)
    shared[1].mul_(3)
    copied[0].add_(y.flatten()[:8])
    base.flatten()[::5] = y[0, :5]
    base[:, :2].flatten().mul_(7)  # A copy, so `base` keeps its values.
    return base, shared, copied


def indices(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    column = base[:, 2]
    base[1:][torch.tensor([-1, 0])] = y[:2]
    base.t()[:, torch.tensor([0])] += y[:1].t()
    base[torch.tensor([0, 1])].mul_(7)  # A copy, so `base` keeps its values.
    return base, column


def broadcasts(x: Tensor, y: Tensor) -> Tensors:
    row, base = x[0] * 2, y * 2
    rows = row.expand(3, 6)
    spread, same = torch.broadcast_tensors(row, base)
    grid, _ = torch.meshgrid(row, y[:, 0], indexing="ij")
    row[2:].mul_(3)
    same[1].add_(row)
    return rows + 1, spread + 1, grid + 1, base


def strided(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    windows = base.unfold(1, 3, 1)
    base.as_strided((2, 2), (1, 12), 3).mul_(3)
    base[1:].mul_(y[1:])
    return base, windows + 1, base.t().as_strided((3, 2), (7, 2)), base[2:].as_strided((4,), (3,))


def changes_of_shape(x: Tensor, y: Tensor) -> Tensors:
    base = x * 2
    row = base[1]
    base.t_().unsqueeze_(0)
    base[0, 2].add_(y[:, 0])
    row.mul_(3)
    return base, row


WRITERS: list[Callable[[Tensor, Tensor], Tensors]] = [
    slices,
    transposes,
    splits,
    reshapes,
    indices,
    broadcasts,
    strided,
    changes_of_shape,
]
EXPORTED = [
    of_function(f"write_through_{write.__name__}", write, normal(4, 6), normal(4, 6))
    for write in WRITERS
]
MODELS = [*EXPORTED, *(Decomposed(f"{model.name}_decomposed", model.build) for model in EXPORTED)]
