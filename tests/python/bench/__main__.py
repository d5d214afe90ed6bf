"""Run by `cargo xtask bench`, which builds the tools."""

import argparse
import sys
from pathlib import Path

from bench import commands, compiling, measure, scaling, zoo


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("folder", "binary", "sdk", "metered_sdk"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--part", action="append", default=[])
    parser.add_argument("--model", action="append", choices=zoo.ZOO)
    options = parser.parse_args()

    folders = [options.folder / name for name in options.model or zoo.ZOO]
    for folder in folders if {"compile", "commands"} & set(options.part) else []:
        if not (folder / "expected.safetensors").exists():
            zoo.export(folder.name, folder)

    targets = measure.Targets()
    if "compile" in options.part:
        tools = compiling.Tools(options.binary, options.sdk, options.metered_sdk)
        compiling.run(folders, tools, targets)
    if "commands" in options.part:
        commands.run(folders, options.binary, targets)
    if "scaling" in options.part:
        scaling.run(options.folder / "scaling", options.binary, targets)
    measure.print_table(["What", "Measured", "Target", ""], targets.rows)
    sys.exit(not targets.are_met())


if __name__ == "__main__":
    main()
