"""One family of a library: its export, the verdict of `check`, and its results."""

import json
import subprocess
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from census.transformer import of_transformers
from census.vision import Families, of_timm, of_torchvision
from hunt import trial
from models.model import Exported, Model, sqnr_db

LIBRARIES: dict[str, Callable[[], Families]] = {
    "torchvision": cache(of_torchvision),
    "timm": cache(of_timm),
    "transformers": cache(of_transformers),
}
TARGET = trial.Target("SM8750", "fp16")


@dataclass(frozen=True)
class Family:
    library: str
    name: str
    folder: Path

    def export(self) -> str | None:
        """Gives the reason if PyTorch cannot export it with static shapes."""
        outcome = self.folder / "export.txt"
        if not outcome.exists():
            warnings.simplefilter("ignore")
            torch.set_num_threads(1)
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                exported = Model(self.name, LIBRARIES[self.library]()[self.name]).export(
                    self.folder
                )
                expected = {name: it.contiguous().clone() for name, it in exported.expected.items()}
                save_file(expected, self.folder / "expected.safetensors")
                outcome.write_text("")
            except Exception as error:  # PyTorch's refusals are of many types.
                outcome.write_text(f"{type(error).__name__}: {str(error).strip()}".split("\n")[0])
        return outcome.read_text() or None

    def check(self, binary: str) -> str | None:
        """Gives the reasons if it is refused."""
        command: list[str | Path] = [binary, "check", self.folder / "model.pt2", "--json"]
        done = subprocess.run([*command, "--soc", TARGET.soc], capture_output=True, text=True)
        if done.returncode == 0:
            return None
        problems = json.loads(done.stdout)["problems"]
        errors = {it["op"]: it["message"] for it in problems if it["severity"] == "error"}
        return "; ".join(f"{op}: {message}" for op, message in errors.items())

    def run(self, binary: str) -> tuple[float, trial.Outcome]:
        """The CPU reference's worst output in dB, and the emulator's verdict."""
        model, sample, output = (
            self.folder / name for name in ("model.pt2", "input.safetensors", "cpu.safetensors")
        )
        expected = load_file(self.folder / "expected.safetensors")
        command: list[str | Path] = [binary, "run", model, "--backend=cpu", "--input", sample]
        subprocess.run([*command, "--output", output], capture_output=True, check=True)
        found = load_file(output)
        cpu_db = min(sqnr_db(found[name], it) for name, it in expected.items())
        return cpu_db, trial.run(binary, Exported(model, sample, expected, (), ()), TARGET)
