"""Run by `cargo xtask bench`, which builds the tools."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from bench import (
    accuracy,
    commands,
    compiling,
    cycles,
    language,
    measure,
    pretrained,
    scaling,
    tuning,
    zoo,
)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("folder", "binary", "sdk", "metered_sdk"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--part", action="append", default=[])
    parser.add_argument("--model", action="append", choices=zoo.ZOO | pretrained.MODELS)
    options = parser.parse_args()

    def exported(
        models: Iterable[str], export: Callable[[str, Path], None], to: Path
    ) -> list[Path]:
        folders = [to / name for name in models if not options.model or name in options.model]
        for folder in folders:
            if not (folder / "expected.safetensors").exists():
                export(folder.name, folder)
        return folders

    targets = measure.Targets()
    if {"compile", "tune"} & set(options.part):
        tools = compiling.Tools(options.binary, options.sdk, options.metered_sdk)
        rows = compiling.run(exported(zoo.ZOO, zoo.export, options.folder), tools, targets)
        if "tune" in options.part:
            tuning.run(options.folder, rows, tools, targets)
    if "accuracy" in options.part:
        folders = exported(pretrained.MODELS, pretrained.export, options.folder / "accuracy")
        accuracy.run(folders, options.binary, options.sdk, targets)
        cycles.run(folders, options.binary, options.sdk, targets)
    if "language" in options.part:
        os.environ["QNNSPEC_BINARY"] = str(options.binary)
        language.run(options.folder / "language", targets)
    if "commands" in options.part:
        commands.run(exported(zoo.ZOO, zoo.export, options.folder), options.binary, targets)
    if "scaling" in options.part:
        scaling.run(options.folder / "scaling", options.binary, targets)
    measure.print_table(["What", "Measured", "Target", ""], targets.rows)
    sys.exit(not targets.are_met())


if __name__ == "__main__":
    main()
