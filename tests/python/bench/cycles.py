"""The cycles that `--target-db` saves, and those that a camera's frame costs."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from bench import accuracy, compiling, measure, pretrained, zoo
from models.model import Called, Model

TARGET_DB = {"mobilenet_v3": 18, "minilm": 18, "distilgpt2": 25}
FILMED = "mobilenet_v3"
MEAN, STD = (
    255 * torch.tensor(it).reshape(3, 1, 1)
    for it in (zoo.AS_FOR_IMAGENET.mean, zoo.AS_FOR_IMAGENET.std)
)


def run(folders: Sequence[Path], binary: Path, sdk: Path, targets: measure.Targets) -> None:
    rows = [searched(it, binary, sdk, targets) for it in folders if it.name in TARGET_DB]
    heading = ["Model", "Target", "Held out", "On the tests", "Kilocycles", "At w8a16", "Seconds"]
    measure.print_table(heading, rows)
    for folder in (it for it in folders if it.name == FILMED):
        compare_frames(folder, binary, sdk, targets)


def searched(folder: Path, binary: Path, sdk: Path, targets: measure.Targets) -> list[str]:
    target = TARGET_DB[folder.name]
    command = [*compiling.compile_command(binary, folder, "w8a8"), f"--target-db={target}"]
    timed = measure.run(command, compiling.selecting(sdk))
    said, db = json.loads(timed.stdout), accuracy.db_on_tests(folder, sdk)
    (wide,) = (it["cycles"] for it in said["search"]["uniform"] if it["name"] == "w8a16")
    targets.at_least(f"dB: {folder.name} for {target}", db, target - 2)
    targets.at_most("Its cycles over those of w8a16", said["cycles"] / wide, 0.95)
    scores = (f"{it:.1f}" for it in (said["search"]["chosen"]["sqnr_db"], db))
    costs = (f"{it:.0f}" for it in (said["cycles"] / 1000, wide / 1000, timed.seconds))
    return [folder.name, str(target), *scores, *costs]


def compare_frames(floats: Path, binary: Path, sdk: Path, targets: measure.Targets) -> None:
    frames, rows = floats.with_name(f"{floats.name}_of_frames"), []
    export_with_frames(frames)
    for precision in ("w8a8", "w8a16", "fp16"):
        commands = (compiling.compile_command(binary, it, precision) for it in (floats, frames))
        runs = (measure.run(it, compiling.selecting(sdk)) for it in commands)
        plain, filmed = (json.loads(it.stdout)["cycles"] for it in runs)
        targets.at_most(f"A frame's cycles over floats', at {precision}", filmed / plain, 1.03)
        rows.append([precision, str(plain), str(filmed)])
    measure.print_table([FILMED, "Normalized floats", "A camera frame"], rows)


def export_with_frames(folder: Path) -> None:
    torch.manual_seed(0)
    network, calibration, _ = pretrained.MODELS[FILMED]()
    pixels = ((x * STD + MEAN).round().clamp(0, 255) for (x,) in calibration)
    frames = [it.permute(0, 2, 3, 1).to(torch.uint8).contiguous() for it in pixels]
    exported = Model(FILMED, lambda: (Called(network, on_frame), (frames[0],))).export(folder)
    (folder / "calibration").mkdir(exist_ok=True)
    for at, frame in enumerate(frames):
        save_file({exported.input_names[0]: frame}, folder / f"calibration/{at:02}.safetensors")


def on_frame(network: nn.Module, frame: Tensor) -> object:
    return network((frame.permute(0, 3, 1, 2).float() - MEAN) / STD)
