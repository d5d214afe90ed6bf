"""python -m bless ROOT [--check] < SUITES.json

Each suite is as the generator describes it, with the path of its `golden` from ROOT.
Exits with 2 if a spec is at fault, and with 1 if `--check` finds a file that is out of date.
"""

import argparse
import json
import os
import sys
import textwrap
import warnings
from pathlib import Path

import torch

from bless import twins
from bless.golden import Golden, record

TWINS = "specs/twins.yaml"


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing")
    options = parser.parse_args()
    # Sums then have one order, whatever the machine.
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")

    changed: dict[str, bytes] = {}
    failed = False
    for suite in json.load(sys.stdin):
        golden, problems = record(suite)
        for problem in problems:
            report(problem, suite["spec"])
            failed = True
        before = Golden.read(options.root / suite["golden"])
        if golden and not (before and golden.agrees_with(before)):
            changed[suite["golden"]] = golden.to_bytes()

    listed, path = twins.render(), options.root / TWINS
    if not path.exists() or path.read_text(encoding="utf-8") != listed:
        changed[TWINS] = listed.encode()

    for name, content in changed.items():
        if options.check:
            print(f"{name} is not what PyTorch gives: run `cargo xtask bless --all`")
        else:
            write(options.root / name, content)
            print(f"recorded {name}")
    return 2 if failed else int(options.check and bool(changed))


def report(problem: str, spec: str) -> None:
    title, _, details = problem.partition("\n")
    print(f"error: {title}\n --> {spec}\n{textwrap.indent(details, '  ')}\n", file=sys.stderr)


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    staged.write_bytes(content)
    staged.replace(path)


if __name__ == "__main__":
    sys.exit(main())
