"""Models with complex tensors or `torch.cond` inside."""

import torch
from torch import Tensor, nn

from models.model import Example, Model, in_both_forms, normal, of_function


class Rotary(nn.Module):
    """Llama's own form, with its rotations in a complex buffer."""

    turns: Tensor

    def __init__(self) -> None:
        super().__init__()
        angles = torch.outer(torch.arange(12.0), 100 ** -torch.linspace(0, 1, 4))
        self.register_buffer("turns", torch.polar(torch.ones_like(angles), angles))

    def forward(self, x: Tensor) -> Tensor:
        pairs = torch.view_as_complex(x.float().reshape(*x.shape[:-1], -1, 2))
        turns = self.turns[2:8].to(x.device).view(1, 6, 1, 4)
        return torch.view_as_real(pairs * turns).flatten(3)


def rotary() -> Example:
    return Rotary(), (torch.randn(2, 6, 3, 8),)


def power_spectrum(sound: Tensor) -> Tensor:
    spectrum = torch.stft(sound, 32, 8, window=torch.hann_window(32), return_complex=True)
    return spectrum[..., :-1].abs() ** 2


def filtered(x: Tensor, gains: Tensor) -> Tensor:
    spectrum = torch.fft.rfft2(x, norm="ortho") * torch.view_as_complex(gains) * 1j + 0.5
    back: Tensor = torch.fft.irfft2(spectrum, s=x.shape[-2:], norm="ortho")
    level: Tensor = torch.fft.fftn(x).real
    return back + level / 8


def both_branches(x: Tensor) -> tuple[Tensor, ...]:
    def nested(y: Tensor) -> tuple[Tensor, Tensor]:
        return torch.cond(y.amax() > 100, torch.sin, torch.cos, [y]), y.sum()

    def other(y: Tensor) -> tuple[Tensor, Tensor]:
        return y.cos() * 3, y.mean()

    taken, skipped = (
        torch.cond(it, nested, other, [x]) for it in (x.abs().sum() > 0, x[:1, :1] > 9)
    )
    return *taken, *skipped


MODELS = in_both_forms(
    Model("rotary", rotary),
    of_function("power_spectrum", power_spectrum, normal(2, 100)),
    of_function("filtered", filtered, normal(2, 6, 8), normal(6, 5, 2)),
    of_function("both_branches", both_branches, normal(3, 4)),
    of_function("in_place_dropout", lambda x: torch.dropout_(x * 2, 0.2, False), normal(5)),
)
