"""python -m bless [--import FILE.py] [--checkout ROOT] [--check] < SUITES.json

Each suite is as the generator describes it, with the path of its `golden`.
Exits with 2 if a spec is at fault, and with 1 if `--check` finds a file that is out of date.
"""

import argparse
import importlib.machinery
import importlib.util
import json
import os
import sys
import textwrap
import warnings
from pathlib import Path

if missing := [it for it in ("torch", "safetensors", "numpy") if not importlib.util.find_spec(it)]:
    sys.exit(
        f"error: recording needs {', '.join(missing)}, which {sys.executable} lacks\n"
        "  help: `pip install 'qnnspec[torch]'`, or name another Python in QNNSPEC_PYTHON"
    )

import torch

from bless import twins
from bless.golden import Golden, record


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--import", dest="imports", type=Path, action="append", default=[])
    parser.add_argument("--checkout", type=Path, help="also write its lists of PyTorch's ops")
    parser.add_argument("--check", action="store_true", help="write nothing")
    options = parser.parse_args()
    # Sums then have one order, whatever the machine.
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    for file in options.imports:
        run_module(file)

    changed: dict[Path, bytes] = {}
    failed = False
    for suite in json.load(sys.stdin):
        golden, problems = record(suite)
        for problem in problems:
            report(problem, suite["spec"])
            failed = True
        before = Golden.read(Path(suite["golden"]))
        if golden and not (before and golden.agrees_with(before)):
            changed[Path(suite["golden"])] = golden.to_bytes()

    for name, listed in (twins.lists() if options.checkout else {}).items():
        path = options.checkout / name
        if not path.exists() or path.read_text(encoding="utf-8") != listed:
            changed[path] = listed.encode()

    for path, content in changed.items():
        if options.check:
            print(
                f"{os.path.relpath(path)} is not what PyTorch gives: run `cargo xtask bless --all`"
            )
        else:
            write(path, content)
            print(f"recorded {os.path.relpath(path)}")
    return 2 if failed else int(options.check and bool(changed))


def run_module(file: Path) -> None:
    """As `import` would from its folder, so its own imports work and its main part does not run."""
    sys.path.insert(0, str(file.parent))
    loader = importlib.machinery.SourceFileLoader(file.stem, str(file))
    spec = importlib.util.spec_from_loader(file.stem, loader)
    assert spec, "a loader gives a spec"
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(file.stem, module)
    loader.exec_module(module)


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
