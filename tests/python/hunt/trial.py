"""Runs a model on one target, and judges the result by PyTorch's."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from models.model import Exported, sqnr_db

FP16_DB, QUANTIZED_DB = 35, 30
# How far the emulator may be below the simulation.
MARGIN_DB = 6


class Verdict(StrEnum):
    RIGHT = "right"
    REPAIRED = "repaired"
    IMPRECISE = "imprecise"
    """Below the bar, as its simulation is or as a warning says."""
    UNSUPPORTED = "unsupported"
    """The specs say that an op lacks this precision, which is no fault."""
    REFUSED = "refused"
    WRONG = "wrong"
    BROKEN = "broken"
    """A panic, or any status but 0 and 1."""


@dataclass(frozen=True)
class Target:
    soc: str
    precision: str

    @classmethod
    def parse(cls, text: str) -> "Target":
        soc, precision = text.split(":")
        return cls(soc, precision)

    def __str__(self) -> str:
        return f"{self.soc}:{self.precision}"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    detail: str
    # The folders that the compiler left, each with the draft of a fault file.
    reproducers: tuple[Path, ...]


def lacks_precision(binary: str, exported: Exported, target: Target) -> bool:
    """Whether all that `check` refuses are ops that the support table does not claim there."""

    def ask(*words: str | Path) -> Any:
        command = [binary, *words, "--json", "--soc", target.soc, "--precision", target.precision]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    problems = ask("check", exported.model)["problems"]
    refused = [it for it in problems if it["severity"] == "error"]
    claimed = {row["op"] for row in ask("ops")}
    return bool(refused) and all(it["spec"] and it["op"] not in claimed for it in refused)


def run(binary: str, exported: Exported, target: Target, *flags: str) -> Outcome:
    folder = exported.model.with_name(f"{target.soc}-{target.precision}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    output, is_fp16 = folder / "output.safetensors", target.precision == "fp16"
    command: list[str | Path] = [binary, "run", exported.model, "--input", exported.input]
    command += ["--output", output, "--soc", target.soc, "--precision", target.precision]
    command += [] if is_fp16 else ["--calibration", exported.input]

    def qnnspec(*more: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*command, *more], capture_output=True, text=True, check=False)

    def worst_db() -> float:
        outputs = load_file(output)
        return min(sqnr_db(outputs[name], it) for name, it in exported.expected.items())

    done = qnnspec("--backend=htp", "--save-reproducers", folder, *flags)
    said, reproducers = done.stderr.strip(), tuple(sorted(folder.glob("*/")))
    if done.returncode == 1 and lacks_precision(binary, exported, target):
        return Outcome(Verdict.UNSUPPORTED, said.splitlines()[0], ())
    if done.returncode != 0:
        verdict = Verdict.REFUSED if done.returncode == 1 else Verdict.BROKEN
        return Outcome(verdict, said, reproducers)

    right, emulated = Verdict.REPAIRED if reproducers else Verdict.RIGHT, worst_db()
    if emulated >= (FP16_DB if is_fp16 else QUANTIZED_DB):
        return Outcome(right, said, reproducers)
    qnnspec("--backend=cpu", "--simulate").check_returncode()
    simulated = worst_db()
    if emulated >= simulated - MARGIN_DB:
        verdict = Verdict.IMPRECISE if is_fp16 else right
    else:
        is_warned = said.count("warning:") > len(reproducers)
        verdict = Verdict.IMPRECISE if is_warned else Verdict.WRONG
    figures = f"{emulated:.1f} dB, and {simulated:.1f} dB in simulation"
    return Outcome(verdict, f"{figures}\n{said}".strip(), reproducers)
