"""A model that takes audio a frame at a time, and keeps what it has heard as state.

python streaming.py OUT_DIR
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor, nn

import qnnspec

BANDS, WIDTH, TAPS = 40, 64, 5


class Denoiser(nn.Module):
    """Gives each band of a frame a gain. Its weights are random: train it, or bring your own."""

    def __init__(self) -> None:
        super().__init__()
        self.listen = nn.Conv1d(BANDS, WIDTH, TAPS)
        self.remember, self.gain = nn.GRUCell(WIDTH, WIDTH), nn.Linear(WIDTH, BANDS)
        self.history = nn.Buffer(torch.zeros(1, BANDS, TAPS - 1))
        self.hidden = nn.Buffer(torch.zeros(1, WIDTH))

    def forward(self, frame: Tensor) -> Tensor:
        window = torch.cat([self.history, frame[..., None]], -1)
        self.history.copy_(window[..., 1:])
        self.hidden.copy_(self.remember(self.listen(window)[..., 0].relu(), self.hidden))
        gains: Tensor = self.gain(self.hidden).sigmoid()
        return frame * gains


@torch.no_grad()
def main(folder: Path) -> float:
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    model, frames = Denoiser().eval(), list(torch.randn(20, 1, BANDS))
    result = qnnspec.compile(
        torch.export.export(model, (frames[0],)),
        folder / "denoiser.pte",
        soc="SM8750",
        precision="w8a16",
        calibration=list(torch.randn(100, 1, BANDS)),  # Successive frames.
    )
    actual = torch.cat([cleaned for (cleaned,) in qnnspec.run(result.output, frames)])
    error = float((actual - torch.cat([model(frame) for frame in frames])).abs().max())
    print(f"state: {[it.name for it in result.state]}; largest error in 20 frames: {error:.4f}")
    return error


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes denoiser.pte, and runs it.")
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
