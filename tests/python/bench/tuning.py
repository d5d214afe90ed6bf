"""The cycles of the zoo at the default effort, with `--tune` and without, beside ExecuTorch's."""

import json
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import compiling, measure

# ExecuTorch leaves one of its ops on the CPU, so it is shown and is not in the targets.
ALSO_SHOWN = ("minilm", "w8a8")


@dataclass(frozen=True)
class Row:
    beside: compiling.Row
    # Each is without `--tune`, and then with it.
    ratios: tuple[float, float]
    dbs: tuple[float, float]
    seconds: float
    forms: list[str]


def run(
    models: Path,
    compared: Sequence[compiling.Row],
    tools: compiling.Tools,
    targets: measure.Targets,
) -> None:
    wanted = (
        it for it in compared if it.peer.partitions == 1 or (it.model, it.precision) == ALSO_SHOWN
    )
    rows = [tuned(models / it.model, it, it.peer.cycles, tools) for it in wanted if it.peer.cycles]
    heading = ["Cycles over the peer's", "Tuned", "dB", "Tuned", "Seconds", "Forms"]
    measure.print_table(["Model", "Precision", *heading], map(cells, rows))
    if whole := [row for row in rows if row.beside.peer.partitions == 1]:
        plain, fast = zip(*(row.ratios for row in whole), strict=True)
        targets.at_most("Mean cycles over the peer's", statistics.geometric_mean(plain), 0.8)
        targets.at_most("And tuned", statistics.geometric_mean(fast), 0.75)
        targets.at_most("Tuned, at worst", max(fast), 1.01)
        targets.at_most(
            "dB lost by tuning, at worst", max(it.dbs[0] - it.dbs[1] for it in whole), 0.5
        )
        loss = max(row.beside.peer.sqnr_db - row.dbs[1] for row in whole)
        targets.at_most("Tuned, dB below the peer, at worst", loss, 0.5)


def tuned(folder: Path, beside: compiling.Row, peer_cycles: int, tools: compiling.Tools) -> Row:
    print(f"tuning {folder.name} at {beside.precision}", file=sys.stderr)
    command = compiling.compile_command(tools.binary, folder, beside.precision)
    sdk, output, encodings = compiling.selecting(tools.sdk), folder / "model.pte", folder / "e.json"
    timed = measure.run([*command, "--tune", "--save-encodings", encodings], sdk)
    said, db = json.loads(timed.stdout), compiling.db_of(output, tools.sdk)
    forms = [it["form"] for it in said["tuning"]["forms"]]
    plain_db = beside.ours.sqnr_db if beside.precision == "fp16" else db
    if forms and beside.precision != "fp16":
        # Calibration comes before tuning, so its result serves both.
        measure.run([*command[:-2], "--encodings", encodings, "--no-verify"], sdk)
        plain_db = compiling.db_of(output, tools.sdk)
    ratios = said["tuning"]["cycles_before"] / peer_cycles, said["cycles"] / peer_cycles
    row = Row(beside, ratios, (plain_db, db), timed.seconds, forms)
    print(*cells(row), file=sys.stderr)
    return row


def cells(row: Row) -> list[str]:
    figures = [*(f"{it:.3f}" for it in row.ratios), *(f"{it:.1f}" for it in row.dbs)]
    forms = ", ".join(dict.fromkeys(row.forms))
    return [row.beside.model, row.beside.precision, *figures, f"{row.seconds:.0f}", forms]
