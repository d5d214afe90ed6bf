"""Compiles models to `.pte` and runs them in ExecuTorch's stock runtime, on the HTP emulator."""

import gc
import json
import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any
from unittest.mock import patch

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils._pytree import tree_leaves

from models.model import Exported, sqnr_db

Arrays = list[NDArray[Any]]
# A file, and the inputs of one call.
Job = tuple[Path, Sequence[Any]]
# Which load of a file, the method, and the inputs of one call.
Step = tuple[int, str, Sequence[Tensor]]


@dataclass(frozen=True)
class Pte:
    path: Path
    exported: Exported
    soc: str
    sdk: str


class StockRuntime:
    """The `stock_runtime` fixture.

    The runtime lives in another process, because it finds the SDK by `LD_LIBRARY_PATH` and keeps
    the SoC of the first file that it loads. That process is kept until the SoC or SDK changes.
    """

    def __init__(self, qnnspec: Callable[..., CompletedProcess[str]]) -> None:
        self._qnnspec = qnnspec
        self._process: ProcessPoolExecutor | None = None
        self._target: tuple[str, str] | None = None

    def check(self, exported: Exported, soc: str, *flags: str | Path, db: float) -> None:
        """Compiles with `flags`, runs, and checks the outputs against eager PyTorch's."""
        (outputs,) = self.run(self.compile(exported, soc, *flags))
        assert_matches(outputs, exported, db)

    def compile(self, exported: Exported, soc: str, *flags: str | Path) -> Pte:
        path = exported.model.with_suffix(".pte")
        flags = (*flags, "--no-estimate", "-o", path, "--json")
        done = self._qnnspec("compile", exported.model, "--soc", soc, *flags)
        return Pte(path, exported, soc, json.loads(done.stdout)["sdk"])

    def run(self, *files: Pte) -> list[list[Tensor]]:
        """Loads all of `files` into one process, and then runs each on its model's inputs."""
        ((soc, sdk),) = {(file.soc, file.sdk) for file in files}
        jobs = [(file.path, [x.numpy() for x in file.exported.inputs]) for file in files]
        return self._execute(soc, sdk, partial(execute, jobs))

    def call(self, path: Path, soc: str, sdk: str, *calls: Sequence[Any]) -> list[list[Tensor]]:
        """Loads a file from any source, and calls its method once for each of `calls`."""
        return self._execute(soc, sdk, partial(execute, [(path, inputs) for inputs in calls]))

    def script(self, path: Path, soc: str, sdk: str, steps: Sequence[Step]) -> list[list[Tensor]]:
        return self._execute(soc, sdk, partial(follow, path, steps))

    def outlive(
        self, first: Path, second: Path, soc: str, sdk: str, inputs: Arrays
    ) -> list[Tensor]:
        """Loads both files, unloads the first, and then runs the second."""
        return self._execute(soc, sdk, partial(outlive, first, second, inputs))[0]

    def _execute(self, soc: str, sdk: str, work: Callable[[], list[Arrays]]) -> list[list[Tensor]]:
        if self._process is None or self._target != (soc, sdk):
            self.close()
            self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            self._target = (soc, sdk)
        root = self.sdk_root(sdk)
        environment = {"QNN_SDK_ROOT": root, "LD_LIBRARY_PATH": f"{root}/lib/x86_64-linux-clang"}
        # So that state which nothing has initialized is not zero by luck.
        environment["MALLOC_PERTURB_"] = "190"
        try:
            with patch.dict(os.environ, environment):
                results = self._process.submit(work).result()
        except BaseException:
            self.close()
            raise
        return [[torch.from_numpy(array) for array in outputs] for outputs in results]

    def close(self) -> None:
        if self._process is not None:
            self._process.shutdown()
        self._process = None

    def sdk_root(self, version: str) -> str:
        """The folder of the SDK that `compile` used: an installed one, or else the user's own."""
        for row in self._qnnspec("sdk", "list").stdout.splitlines():
            release, place = row.split(maxsplit=1)
            if f"{version}.".startswith(f"{release}.") and Path(place).is_dir():
                return place
        return os.environ["QNN_SDK_ROOT"]


def execute(jobs: Sequence[Job]) -> list[Arrays]:
    """Runs in the runtime's process. A file is loaded once, however many jobs it has."""
    from executorch.runtime import Runtime, Verification

    runtime = Runtime.get()
    verification = Verification.InternalConsistency
    programs = {path: runtime.load_program(path, verification=verification) for path in dict(jobs)}
    methods = {path: program.load_method("forward") for path, program in programs.items()}

    def call(path: Path, inputs: Sequence[Any]) -> Arrays:
        arguments = [torch.tensor(x) if isinstance(x, numpy.ndarray) else x for x in inputs]
        return [output.numpy().copy() for output in methods[path].execute(arguments)]

    return [call(path, inputs) for path, inputs in jobs]


def follow(path: Path, steps: Sequence[Step]) -> list[Arrays]:
    """Runs in the runtime's process. Every method is loaded before the first call."""
    from executorch.runtime import Runtime, Verification

    load = partial(Runtime.get().load_program, path, verification=Verification.InternalConsistency)
    programs = {number: load() for number in {number for number, _, _ in steps}}
    methods = {(number, name): programs[number].load_method(name) for number, name, _ in steps}
    return [
        [numpy.array(it) for it in methods[number, name].execute(inputs)]
        for number, name, inputs in steps
    ]


def outlive(first: Path, second: Path, inputs: Arrays) -> list[Arrays]:
    """Runs in the runtime's process."""
    from executorch.runtime import Runtime

    programs = [Runtime.get().load_program(path) for path in (first, second)]
    methods = [program.load_method("forward") for program in programs]
    del methods[0], programs[0]
    gc.collect()
    return [[it.numpy().copy() for it in methods[0].execute(list(map(torch.tensor, inputs)))]]


def assert_matches(outputs: list[Tensor], exported: Exported, db: float) -> None:
    assert_close(outputs, exported.expected, db, exported.model.parent.name)


def assert_close(outputs: Sequence[Tensor], results: object, db: float, model: str = "") -> None:
    """`results` are PyTorch's. Floats need a signal to error of `db`, and all else is exact."""
    for at, (actual, expected) in enumerate(zip(outputs, tree_leaves(results), strict=True)):
        name, expected = f"output_{at}", expected.detach()
        found, wanted = (actual.dtype, actual.shape), (expected.dtype, expected.shape)
        assert found == wanted, f"{name} is {found}, not {wanted}"
        if not torch.equal(actual, expected):
            assert expected.is_floating_point(), f"{name} is {actual}, not {expected}"
            measured = sqnr_db(actual, expected)
            print(f"{model} {name}: {measured:.1f} dB".lstrip())
            assert measured >= db, f"{name} has {measured:.1f} dB, and needs {db}"
