"""Compiles the zoo with qnnspec and with ExecuTorch, and runs both results in the stock runtime."""

import json
import multiprocessing
import os
import statistics
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import torch
from safetensors.torch import load_file

import stock_runtime
from bench import measure
from models.model import sqnr_db

# The vendor estimates cycles only for some SoCs, and this one has fp16 too.
SOC = "QCS9100"
AT_16_BITS = {"resnet18", "minilm"}
TIMED = {("resnet18", "fp16"), ("minilm", "fp16"), ("mobilenet_v2", "w8a8")}
LIBRARIES = "lib/x86_64-linux-clang"


@dataclass(frozen=True)
class Tools:
    binary: Path
    sdk: Path
    # An SDK root whose library is the meter.
    metered_sdk: Path


@dataclass(frozen=True)
class Compiled:
    run: measure.Run
    finalize_seconds: float
    partitions: int
    nodes: int
    transposes: int
    # None where the vendor's 32-bit estimate wrapped.
    cycles: int | None
    sqnr_db: float


@dataclass(frozen=True)
class Row:
    model: str
    precision: str
    ours: Compiled
    peer: Compiled
    # With no flag, for the rows that are timed. `ours` verifies nothing and rounds to nearest, as
    # the peer does.
    default_seconds: float | None


def run(folders: Sequence[Path], tools: Tools, targets: measure.Targets) -> list[Row]:
    rows = [
        compare(folder, precision, tools)
        for folder in folders
        for precision in ("fp16", "w8a8", "w8a16")[: 2 + (folder.name in AT_16_BITS)]
    ]
    heading = [
        "Seconds",
        "Vendor's finalize",
        "Peak MiB",
        "Nodes",
        "Transposes",
        "Kilocycles",
        "dB",
        "Seconds, by default",
    ]
    measure.print_table(["Model", "Precision", *heading], map(cells, rows))
    judge(rows, targets)
    return rows


def compare(folder: Path, precision: str, tools: Tools) -> Row:
    print(f"{folder.name} at {precision}", file=sys.stderr)
    output = folder / "model.pte"
    ours = compile_command(tools.binary, folder, precision)
    peer: measure.Command = [sys.executable, "-m", "bench.peer", folder, SOC, precision, output]
    is_timed = (folder.name, precision) in TIMED
    default = measure.median(ours, selecting(tools.sdk)).seconds if is_timed else None
    quick = compiled([*ours, "--no-verify", "--effort=quick"], 3 if is_timed else 1, output, tools)
    return Row(folder.name, precision, quick, compiled(peer, 1, output, tools), default)


def compile_command(binary: Path, folder: Path, precision: str) -> measure.Command:
    files: measure.Command = [folder / "model.pt2", "--json", "-o", folder / "model.pte"]
    samples: measure.Command = (
        [] if precision == "fp16" else ["--calibration", folder / "calibration"]
    )
    return [binary, "compile", *files, "--soc", SOC, "--precision", precision, *samples]


def db_of(pte: Path, sdk: Path) -> float:
    """In the stock runtime, on the test input beside it."""
    (actual,) = in_stock_runtime(pte, [pte.with_name("input.safetensors")], sdk)
    return sqnr_db(actual, load_file(pte.with_name("expected.safetensors"))["output_0"])


def compiled(command: measure.Command, runs: int, output: Path, tools: Tools) -> Compiled:
    log = output.with_suffix(".log")
    log.write_text("")
    meter = {
        "QNNSPEC_METER_LIBRARY": str(tools.sdk / LIBRARIES / "libQnnHtp.so"),
        "QNNSPEC_METER_LOG": str(log),
    }
    timed = measure.median(command, selecting(tools.metered_sdk) | meter, runs)
    graphs = [[float(figure) for figure in line.split()] for line in log.read_text().splitlines()]
    seconds, nodes, transposes, cycles = (
        sum(column) / runs for column in zip(*graphs, strict=True)
    )
    known = int(cycles) if cycles < 2**31 else None
    partitions, db = len(graphs) // runs, db_of(output, tools.sdk)
    return Compiled(timed, seconds, partitions, int(nodes), int(transposes), known, db)


def selecting(sdk: Path) -> dict[str, str]:
    return {"QNN_SDK_ROOT": str(sdk), "LD_LIBRARY_PATH": str(sdk / LIBRARIES)}


def in_stock_runtime(pte: Path, samples: Sequence[Path], sdk: Path) -> list[torch.Tensor]:
    """The only output, for each sample."""
    inputs = (sorted(load_file(path).items()) for path in samples)
    jobs = [(pte, [tensor.numpy() for _, tensor in named]) for named in inputs]
    runtime = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), silence)
    with patch.dict(os.environ, selecting(sdk)), runtime:
        results = runtime.submit(stock_runtime.execute, jobs).result()
    return [torch.from_numpy(output) for (output,) in results]


def silence() -> None:
    """The runtime logs each step of loading. A failure still arrives as an exception."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def cells(row: Row) -> list[str]:
    def figures(side: Compiled) -> list[str]:
        kilocycles = "none" if side.cycles is None else f"{side.cycles / 1000:.0f}"
        times = [f"{side.run.seconds:.2f}", f"{side.finalize_seconds:.2f}"]
        counts = [f"{side.run.peak_mib:.0f}", str(side.nodes), str(side.transposes)]
        return [*times, *counts, kilocycles, f"{side.sqnr_db:.1f}"]

    pairs = zip(figures(row.ours), figures(row.peer), strict=True)
    both = (f"{ours} / {peer}" for ours, peer in pairs)
    default = "" if row.default_seconds is None else f"{row.default_seconds:.2f}"
    return [row.model, row.precision, *both, default]


def judge(rows: list[Row], targets: measure.Targets) -> None:
    for row in rows:
        if row.default_seconds is not None:
            peer, name = row.peer.run.seconds, f"Times faster: {row.model} at {row.precision}"
            targets.at_least(name, peer / row.default_seconds, 5)
            targets.at_least("And unverified and quick", peer / row.ours.run.seconds, 20)

    floats = [row for row in rows if row.precision == "fp16"]
    vendor = sum(json.loads(row.ours.run.stdout)["seconds"]["vendor"] for row in floats)
    own = sum(row.ours.run.seconds for row in floats) - vendor
    targets.at_most("Our time over the vendor's, in fp16", own / vendor, 0.5)
    memory = max(row.ours.run.peak_mib / row.peer.run.peak_mib for row in floats)
    targets.at_most("Peak memory over the peer's, at worst, in fp16", memory, 0.5)

    # Where the peer leaves ops to the CPU, its cycles are those of a part of the model.
    whole = [(row.ours.cycles, row.peer.cycles) for row in rows if row.peer.partitions == 1]
    if cycles := [ours / peer for ours, peer in whole if ours and peer]:
        targets.at_most("Cycles over the peer's, at worst", max(cycles), 1.01)
        targets.at_most("Their geometric mean", statistics.geometric_mean(cycles), 0.8)
    loss = max(row.peer.sqnr_db - row.ours.sqnr_db for row in rows)
    targets.at_most("dB below the peer, at worst", loss, 0.5)
