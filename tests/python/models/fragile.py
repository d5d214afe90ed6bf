"""Models that a literal lowering ruins in fp16 or at 16 bits, although their results fit both."""

import torch
from torch import Tensor
from torch.nn import functional

from models.model import below, normal, of_function


def with_empty_row() -> Tensor:
    return torch.randn(4, 24) * torch.tensor([[1], [0], [1], [1]])


def floored_logarithm(x: Tensor) -> Tensor:
    return (x.abs() + x.abs().sign() / 8).clamp(min=1e-10).log()


def masked_mean(x: Tensor) -> Tensor:
    kept = (x != 0).float()
    return (x * kept).sum(1) / kept.sum(1).clamp(min=1e-9)


def spelled_norm(x: Tensor) -> Tensor:
    variance, mean = torch.var_mean(x, 1, correction=0, keepdim=True)
    return (x - mean) * (variance + 1e-5).rsqrt()


def timestep_embedding(steps: Tensor) -> Tensor:
    angles = steps[:, None].float() * torch.exp(-torch.arange(12) * 0.7)
    return torch.cat([angles.sin(), angles.cos()], 1)


MODELS = [
    of_function("floored_logarithm", floored_logarithm, with_empty_row),
    of_function("masked_mean", masked_mean, with_empty_row),
    of_function("unit_rows", functional.normalize, with_empty_row),
    of_function("spelled_norm", spelled_norm, lambda: 900 * normal(2, 16, 5)()),
    of_function("audio_samples", lambda x: x.float() / 2**23, below(2**23, 64)),
    of_function("timestep_embedding", timestep_embedding, below(4000, 6)),
]
