"""python -m census QNNSPEC FOLDER [--library NAME] [--seed N]

Exports a model of each family into FOLDER, where it stays for the next run, and asks `check`.
A seeded tenth also runs on the CPU reference and on the emulator, against PyTorch.
"""

import argparse
import multiprocessing
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.measure import Targets, print_table
from census.family import LIBRARIES, Family
from hunt import trial

# The share of the exported families that `check` must accept.
REQUIRED = {"torchvision": 1.0, "timm": 0.98, "transformers": 0.95}
CPU_DB = 60


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--library", action="append", choices=LIBRARIES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--check-only", action="store_true")
    options = parser.parse_args()

    targets = Targets()
    accepted: list[Family] = []
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for library in options.library or LIBRARIES:
            names = LIBRARIES[library]()
            families = [Family(library, name, options.folder / library / name) for name in names]
            accepted += count(families, options.binary, pool, targets)
        if not options.check_only:
            tenth = random.Random(options.seed).sample(accepted, -(-len(accepted) // 10))
            compare(tenth, options.binary, pool, targets)
    print_table(["What", "Measured", "Target", ""], targets.rows)
    sys.exit(not targets.are_met())


def count(
    families: list[Family], binary: str, pool: ProcessPoolExecutor, targets: Targets
) -> list[Family]:
    rows, accepted, exported = [], [], 0
    for family, failure in zip(families, pool.map(Family.export, families), strict=True):
        exported += not failure
        if failure:
            rows.append([family.name, "not exported", failure[:100]])
        elif reasons := family.check(binary):
            rows.append([family.name, "refused", reasons])
        else:
            accepted.append(family)
    library = families[0].library
    print(f"{library}: {len(families)} families, {exported} exported, {len(accepted)} accepted\n")
    print_table(["Family", "Verdict", "Reason"], rows)
    targets.at_least(f"Share of {library} accepted", len(accepted) / exported, REQUIRED[library])
    return accepted


def compare(
    families: list[Family], binary: str, pool: ProcessPoolExecutor, targets: Targets
) -> None:
    results = list(pool.map(Family.run, families, [binary] * len(families)))
    rows = [
        [f"{it.library} {it.name}", f"{db:.0f}", htp.verdict, htp.detail.split("\n")[0][:100]]
        for it, (db, htp) in zip(families, results, strict=True)
    ]
    print_table(["Family", "CPU, dB", "Emulator", ""], rows)
    targets.at_least("dB of the CPU reference, at worst", min(db for db, _ in results), CPU_DB)
    failures = {trial.Verdict.WRONG, trial.Verdict.BROKEN, trial.Verdict.REFUSED}
    targets.at_most("Failures on the emulator", sum(it.verdict in failures for _, it in results), 0)


if __name__ == "__main__":
    main()
