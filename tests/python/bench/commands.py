"""`check` and `debug` on the zoo."""

from collections.abc import Sequence
from pathlib import Path

from bench import measure

TARGET = ["--soc", "SM8750"]


def run(folders: Sequence[Path], binary: Path, targets: measure.Targets) -> None:
    rows, peak_mib = [], 0.0
    for folder in folders:
        model, sample = folder / "model.pt2", folder / "input.safetensors"
        files: measure.Command = [model, *TARGET, "--input", sample]
        check = measure.median([binary, "check", model, *TARGET], runs=11)
        flags: measure.Command = ["--backend=htp", "--no-verify", "-o", folder / "y.npz"]
        plain = measure.run([binary, "run", *files, *flags])
        debug = measure.run([binary, "debug", *files, "-o", folder / "debug"], statuses=(0, 1))
        seconds = (f"{it.seconds:.2f}" for it in (check, plain, debug))
        rows.append([folder.name, *seconds, f"{debug.peak_mib:.0f}"])
        peak_mib = max(peak_mib, debug.peak_mib)
        if folder.name == "resnet18":
            targets.at_most("Seconds to check resnet18", check.seconds, 0.1)
            targets.at_most("Debugging it over running it", debug.seconds / plain.seconds, 5)
    targets.at_most("GiB to debug a model, at worst", peak_mib / 1024, 8)
    measure.print_table(["Model", "`check`, s", "`run`, s", "`debug`, s", "`debug`, MiB"], rows)
