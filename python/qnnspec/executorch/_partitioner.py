"""The partitioner for `to_edge_transform_and_lower`."""

from collections.abc import Iterable
from typing import Literal

from executorch.exir.backend.partitioner import Partitioner, PartitionResult
from executorch.exir.backend.utils import tag_constant_data, tag_mutated_buffer
from torch._ops import OpOverload
from torch.export import ExportedProgram

from qnnspec._process import logger
from qnnspec._signature import Sample, StrPath
from qnnspec._socs import Soc
from qnnspec.executorch._backend import delegation_spec
from qnnspec.executorch._choices import Choices, Op, Pattern, calls_in, read_precisions
from qnnspec.executorch._fallbacks import Fallback, fallbacks, table
from qnnspec.executorch._marks import Mark
from qnnspec.executorch._plan import plan
from qnnspec.executorch._prepare import ops_to_keep_whole, prepare
from qnnspec.executorch._samples import Samples
from qnnspec.executorch._signatures import fingerprint
from qnnspec.executorch._target import Target


class QnnspecPartitioner(Partitioner):  # type: ignore[misc]
    """Gives the HTP every node that the compiler accepts, and logs a table of the rest.

    The target, the quantization and the verification are as for `qnnspec.compile`. The samples and
    the mixed-precision file are for the whole model. `cpu_nodes`, `cpu_ops` and `cpu_modules` keep
    parts of it off the HTP, by their names in the exported program, with `*` and `?` as wildcards.
    """

    fallbacks: tuple[Fallback, ...]
    """What the last lowering left to the CPU, or to a later partitioner."""
    # Only `lower` can finish a delegate that has state.
    _keeps_state = False

    def __init__(
        self,
        *,
        soc: Soc | StrPath,
        sdk: str | None = None,
        sdk_root: StrPath | None = None,
        executorch: str | None = None,
        performance_mode: str | None = None,
        shared_buffers: bool = False,
        precision: str | None = None,
        calibration: Iterable[Sample] | StrPath | None = None,
        range_method: str | None = None,
        effort: Literal["quick", "full"] | None = None,
        block_size: int | None = None,
        mixed_precision: StrPath | None = None,
        input: Iterable[Sample] | StrPath | None = None,
        no_verify: bool = False,
        verify_budget: int | None = None,
        tune: bool = False,
        tune_trials: int | None = None,
        extra_specs: StrPath | None = None,
        cpu_nodes: Iterable[str] = (),
        cpu_ops: Iterable[Op] = (),
        cpu_modules: Iterable[str] = (),
    ) -> None:
        super().__init__()
        self.fallbacks = ()
        self._target = Target(
            soc=soc,
            sdk=sdk,
            sdk_root=sdk_root,
            executorch=executorch,
            performance_mode=performance_mode,
            shared_buffers=shared_buffers,
            precision=precision,
            range_method=range_method,
            effort=effort,
            block_size=block_size,
            no_verify=no_verify,
            verify_budget=verify_budget,
            tune=tune,
            tune_trials=tune_trials,
            extra_specs=extra_specs,
        )
        self._target.require_usable()
        self._calibration, self._input = calibration, input
        self._mixed_precision = mixed_precision
        self._kept_on_cpu = [
            *Pattern.each_of("node", cpu_nodes),
            *Pattern.each_of("op", cpu_ops),
            *Pattern.each_of("module", cpu_modules),
        ]

    def transform_for_pre_decomposition(self, exported_program: ExportedProgram) -> ExportedProgram:
        return prepare(exported_program, self._target, self._choices(exported_program))

    def ops_to_not_decompose(self, ep: ExportedProgram) -> tuple[list[OpOverload], None]:
        return ops_to_keep_whole(ep), None

    def partition(self, exported_program: ExportedProgram) -> PartitionResult:
        program = exported_program
        calls = calls_in(program)
        # After `to_edge`, this is the first that the partitioner sees of the model.
        if not any(Mark.find(node.meta) for node in calls):
            marks = self._choices(program).marks(calls)
            for node in calls:
                marks[node.name].put_on(node)

        chosen = plan(program, self._target)
        self.fallbacks = fallbacks(chosen.on_cpu)
        if self.fallbacks:
            logger.warning("These nodes stay off the HTP:\n%s", table(self.fallbacks))

        calibration = None if self._calibration is None else Samples(program, self._calibration)
        input = None if self._input is None else Samples(program, self._input)
        # A generator may be given for both, and can be read only once.
        input = calibration if self._input is self._calibration else input
        tags = {f"qnnspec_{at}": partition for at, partition in enumerate(chosen.partitions)}
        for tag, partition in tags.items():
            for node in partition:
                node.meta["delegation_tag"] = tag
        tag_constant_data(program)
        if self._keeps_state:
            tag_mutated_buffer(program)
        spec = delegation_spec(self._target, calibration, input, fingerprint(program))
        return PartitionResult(program, dict.fromkeys(tags, spec))

    def _choices(self, program: ExportedProgram) -> Choices:
        if self._mixed_precision is None:
            return Choices(self._kept_on_cpu, [])
        self._target.require_precisions(program, self._mixed_precision)
        return Choices(self._kept_on_cpu, read_precisions(self._mixed_precision))
