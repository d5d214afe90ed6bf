"""Models that write to their buffers. None starts at zero."""

import torch
from torch import Tensor, nn

WIDTH = 16


class Cell(nn.Module):
    """A recurrent cell after a causal convolution."""

    def __init__(self) -> None:
        super().__init__()
        self.conv, self.gru = nn.Conv1d(WIDTH, WIDTH, 3), nn.GRUCell(WIDTH, WIDTH)
        self.history = nn.Buffer(torch.randn(1, WIDTH, 2))
        self.hidden = nn.Buffer(torch.randn(1, WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        window = torch.cat([self.history, x[..., None]], -1)
        self.history.copy_(window[..., 1:])
        self.hidden.copy_(self.gru(self.conv(window)[..., 0], self.hidden))
        return self.hidden * 2


class Ring(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.slots = nn.Buffer(torch.randn(4, WIDTH))
        self.count = nn.Buffer(torch.tensor([2]))

    def forward(self, x: Tensor) -> Tensor:
        self.slots.index_copy_(0, self.count % 4, x)
        self.count.add_(1)
        return (x @ self.slots.T / 4).softmax(-1) @ self.slots


class Delay(nn.Module):
    """No write has to wait for a read. Its tensors are plain attributes, which export lifts."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = torch.randn(1, WIDTH), torch.randn(1, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        oldest = self.second.clone()
        self.second.copy_(self.first * 2)
        self.first.copy_(x)
        return oldest


class Echo(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Buffer(torch.randn(1, WIDTH))
        self.second = nn.Buffer(torch.randn(1, WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        output = self.second * 0.5 + x
        self.second.copy_(self.first * 2)
        self.first.copy_(x.tanh())
        return output


class Views(nn.Module):
    """It writes through a view, and has a flag, a half, and a buffer that need not last."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = nn.Buffer(torch.randn(3, WIDTH))
        self.is_odd = nn.Buffer(torch.tensor(True))
        self.mean = nn.Buffer(torch.randn(1, WIDTH).half())
        self.scratch = nn.Buffer(torch.randn(1, WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        self.scratch.copy_(x).mul_(0.5)
        self.rows[1:2].mul_(0.5).add_(self.scratch)
        self.mean.copy_((self.mean + x) / 2)
        self.is_odd.logical_not_()
        return torch.where(self.is_odd, self.rows.sum(0), self.mean.float())
