"""The compiler, set to one SoC, SDK and precision."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from torch.export import ExportedProgram

from qnnspec._commands import check, compile
from qnnspec._errors import UnsupportedError
from qnnspec._results import Problem
from qnnspec._signature import StrPath
from qnnspec._workspace import scratch_folder
from qnnspec.executorch._fragment import Fragment


@dataclass(frozen=True, kw_only=True)
class Target:
    soc: StrPath
    sdk: str | None
    sdk_root: StrPath | None
    executorch: str | None
    performance_mode: str | None
    shared_buffers: bool
    precision: str | None
    range_method: str | None
    effort: Literal["quick", "full"] | None
    block_size: int | None
    no_verify: bool
    verify_budget: int | None
    tune: bool
    tune_trials: int | None
    extra_specs: StrPath | None

    def require_usable(self) -> None:
        """A target that runs nothing is a mistake, and no reason to leave a model on the CPU."""
        _refuse(self._errors(None, None))

    def require_precisions(self, program: ExportedProgram, mixed_precision: StrPath) -> None:
        """Has the compiler check the file against the whole model, and against the SoC."""
        usual = self._errors(program, None)
        problems = self._errors(program, mixed_precision)
        _refuse([it for it in problems if it.node is None and it.fix and it not in usual])

    def errors_in(self, fragment: Fragment) -> list[Problem]:
        with scratch_folder() as folder:
            return self._errors(fragment.program(), fragment.write_precisions(folder))

    def compile(self, fragment: Fragment, calibration: Path | None, input: Path | None) -> bytes:
        """A `.pte` that has only this fragment."""
        with scratch_folder() as folder:
            result = compile(
                fragment.program(),
                folder / "partition.pte",
                soc=self.soc,
                sdk=self.sdk,
                sdk_root=self.sdk_root,
                executorch=self.executorch,
                performance_mode=self.performance_mode,
                shared_buffers=self.shared_buffers,
                precision=self.precision,
                calibration=calibration,
                range_method=self.range_method,
                effort=self.effort,
                block_size=self.block_size,
                mixed_precision=fragment.write_precisions(folder),
                input=input,
                no_verify=self.no_verify,
                verify_budget=self.verify_budget,
                tune=self.tune,
                tune_trials=self.tune_trials,
                no_estimate=True,
                no_split=True,
                extra_specs=self.extra_specs,
            )
            return result.output.read_bytes()

    def _errors(
        self, program: ExportedProgram | None, mixed_precision: StrPath | None
    ) -> list[Problem]:
        result = check(
            program,
            soc=self.soc,
            sdk=self.sdk,
            executorch=self.executorch,
            precision=self.precision,
            mixed_precision=mixed_precision,
            extra_specs=self.extra_specs,
        )
        return [problem for problem in result.problems if problem.severity == "error"]


def _refuse(problems: list[Problem]) -> None:
    if problems:
        raise UnsupportedError("\n".join(map(str, problems)), tuple(problems))
