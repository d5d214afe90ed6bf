"""Times a command, and keeps the score against the targets."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str | Path]

POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Run:
    seconds: float
    # The most that the process and its children held together.
    peak_mib: float
    stdout: str


def run(
    command: Command, environment: Mapping[str, str] = {}, statuses: Iterable[int] = (0,)
) -> Run:
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            command, stdout=stdout, stderr=stderr, env=os.environ | environment
        )
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(POLL_SECONDS)
        seconds = time.perf_counter() - start
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode not in statuses:
            raise RuntimeError(f"{command} ended with {process.returncode}:\n{stderr.read()}")
        return Run(seconds, peak / 2**20, stdout.read())


def median(command: Command, environment: Mapping[str, str] = {}, runs: int = 3) -> Run:
    timed = [run(command, environment) for _ in range(runs)]
    return sorted(timed, key=lambda it: it.seconds)[runs // 2]


def resident(pid: int) -> int:
    """Asks /proc for the children, since psutil would go through every process to find them."""
    with suppress(psutil.Error, OSError):
        lists = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        children = sum(resident(int(child)) for child in " ".join(lists).split())
        return int(psutil.Process(pid).memory_info().rss) + children
    return 0


class Targets:
    def __init__(self) -> None:
        self.rows: list[tuple[str, str, str, str]] = []

    def at_most(self, what: str, found: float, limit: float) -> None:
        self.rows.append(
            (what, f"{found:.3g}", f"≤ {limit:g}", "met" if found <= limit else "MISSED")
        )

    def at_least(self, what: str, found: float, limit: float) -> None:
        self.rows.append(
            (what, f"{found:.3g}", f"≥ {limit:g}", "met" if found >= limit else "MISSED")
        )

    def are_met(self) -> bool:
        return all(row[-1] == "met" for row in self.rows)


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, for the docs."""
    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print()
