"""Quantizes pretrained networks with default flags, beside Qualcomm's AIMET."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file

from bench import compiling, measure
from models.model import sqnr_db

AIMET_METHODS = ("min_max", "tf_enhanced", "seq_mse")


@dataclass(frozen=True)
class Case:
    model: str
    precision: str
    least_db: float
    block_size: int | None = None

    def __str__(self) -> str:
        blocks = f" in blocks of {self.block_size}" if self.block_size else ""
        return f"{self.model} at {self.precision}{blocks}"


CASES = [
    Case("resnet18", "w8a8", 32.5),
    Case("resnet18", "w8a16", 38),
    Case("resnet18", "w4a16", 20),
    Case("resnet50", "w8a8", 28.5),
    Case("resnet50", "w8a16", 37),
    Case("resnet50", "w4a16", 17.5),
    Case("mobilenet_v3", "w8a8", 10),
    Case("mobilenet_v3", "w8a16", 21),
    Case("minilm", "w8a16", 31.5),
    Case("minilm", "w4a16", 13.5, block_size=32),
    Case("distilgpt2", "w8a16", 45),
    Case("distilgpt2", "w4a16", 26, block_size=32),
    Case("dinov2", "w8a16", 27),
    Case("dinov2", "w4a16", 9, block_size=32),
]
TIMED = CASES[0]


@dataclass(frozen=True)
class Scored:
    db: float
    cpu_seconds: float


def run(folders: Sequence[Path], binary: Path, sdk: Path, targets: measure.Targets) -> None:
    rows = []
    for folder in folders:
        for case in (case for case in CASES if case.model == folder.name):
            print(case, file=sys.stderr)
            ours, timed = with_qnnspec(case, folder, binary, sdk)
            # AIMET's blocks are another recipe than these methods.
            methods = () if case.block_size else AIMET_METHODS
            peers = {method: with_aimet(case, folder, method) for method in methods}
            best = max(peers, key=lambda method: peers[method].db, default=None)
            peer = f"{peers[best].db:.1f} ({best})" if best else ""
            costs = (f"{it:.0f}" for it in (timed.seconds, ours.cpu_seconds, timed.peak_mib))
            rows.append([str(case), f"{ours.db:.1f}", peer, *costs])

            targets.at_least(f"dB: {case}", ours.db, case.least_db)
            targets.at_most("Its seconds", timed.seconds, 300)
            targets.at_most("Its peak MiB", timed.peak_mib, 4096)
            if case == TIMED:
                share = ours.cpu_seconds / peers["seq_mse"].cpu_seconds
                targets.at_most("Its CPU time over that of AIMET's seq_mse", share, 0.1)
    measure.print_table(["", "dB", "AIMET's best", "Seconds", "CPU seconds", "Peak MiB"], rows)


def with_qnnspec(case: Case, folder: Path, binary: Path, sdk: Path) -> tuple[Scored, measure.Run]:
    """Times the whole `compile`, and scores its file in the stock runtime."""
    command = [*compiling.compile_command(binary, folder, case.precision)]
    command += ["--block-size", str(case.block_size)] if case.block_size else []
    before = os.times()
    timed = measure.run(command, compiling.selecting(sdk))
    after = os.times()
    user = after.children_user - before.children_user
    system = after.children_system - before.children_system
    return Scored(db_on_tests(folder, sdk), user + system), timed


def db_on_tests(folder: Path, sdk: Path) -> float:
    tests = sorted((folder / "tests").iterdir())
    outputs = torch.stack(compiling.in_stock_runtime(folder / "model.pte", tests, sdk))
    return sqnr_db(outputs, load_file(folder / "expected.safetensors")["outputs"])


def with_aimet(case: Case, folder: Path, method: str) -> Scored:
    said = measure.run([sys.executable, "-m", "bench.aimet", folder, case.precision, method]).stdout
    return Scored(*map(float, said.splitlines()[-1].split()))
