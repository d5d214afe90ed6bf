"""Tries the networks of some seeds, and keeps a folder for each that is not simply right."""

import argparse
import multiprocessing
import shutil
import sys
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

import torch
from tabulate import tabulate

from hunt import trial
from hunt.network import Network, draw
from hunt.trial import Outcome, Target, Verdict

# Every precision, on the oldest arch, the newest, and one with no fp16.
TARGETS = [
    *("SM8750:fp16", "SA8295:fp16", "SM8750:w8a16", "SAR2230P:w8a8"),
    *("SM8850:w4a16", "SM8550:w16a16"),
]
FAILURES = (Verdict.REFUSED, Verdict.WRONG, Verdict.BROKEN)


def hunt(options: argparse.Namespace, seed: int) -> list[Verdict]:
    """The verdict on each target."""
    network = draw(seed)
    with TemporaryDirectory() as scratch:
        exported = network.export(Path(scratch, "whole"))
        outcomes = [trial.run(options.binary, exported, target) for target in options.target]
        for target, outcome in zip(options.target, outcomes, strict=True):
            if outcome.verdict is not Verdict.RIGHT:
                kept = options.folder / f"{seed}-{target.soc}-{target.precision}"
                attempt = partial(run, options.binary, target, Path(scratch, "part"))
                report = keep(*shrunk(network, outcome, attempt), kept)
                print(f"seed {seed} is {outcome.verdict} on {target}: see {kept}")
                print(indent(report, "    "), flush=True)
    return [outcome.verdict for outcome in outcomes]


def run(binary: str, target: Target, folder: Path, network: Network) -> Outcome:
    return trial.run(binary, network.export(folder), target)


def shrunk(
    network: Network, outcome: Outcome, attempt: "partial[Outcome]"
) -> tuple[Network, Outcome]:
    """A repair needs none of this, since the compiler has already found its few nodes."""
    if outcome.verdict not in FAILURES:
        return network, outcome
    smallest = network.shrunk(lambda part: attempt(part).verdict is outcome.verdict)
    return smallest, attempt(smallest)


def keep(network: Network, outcome: Outcome, folder: Path) -> str:
    """Writes the model, its layers and the drafts of fault files, and gives what to print."""
    shutil.rmtree(folder, ignore_errors=True)
    network.export(folder)
    (folder / "network.txt").write_text(f"{network}\n\n{outcome.detail}\n")
    for at, reproducer in enumerate(outcome.reproducers, 1):
        shutil.copytree(reproducer, folder / f"reproducer-{at}")
    return f"{network}\n{outcome.detail}" if outcome.verdict in FAILURES else outcome.detail


def quiet_single_thread() -> None:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m hunt", description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--target", type=Target.parse, action="append")
    options = parser.parse_args()
    options.target = options.target or list(map(Target.parse, TARGETS))

    seeds = range(options.seed, options.seed + options.count)
    # A spawned process would not find `hunt`, which is in the main module.
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(mp_context=fork, initializer=quiet_single_thread) as pool:
        verdicts = list(pool.map(partial(hunt, options), seeds))
    counts = [Counter(row[at] for row in verdicts) for at in range(len(options.target))]
    rows = [
        [target, *(own[verdict] for verdict in Verdict)]
        for target, own in zip(options.target, counts, strict=True)
    ]
    print(tabulate(rows, headers=["target", *Verdict]))
    return any(own[verdict] for own in counts for verdict in FAILURES)


if __name__ == "__main__":
    sys.exit(main())
