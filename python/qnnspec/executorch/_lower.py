"""ExecuTorch's whole flow in one call."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from executorch.exir import (
    EdgeCompileConfig,
    ExecutorchBackendConfig,
    ExecutorchProgramManager,
    to_edge_transform_and_lower,
)
from executorch.exir.backend.partitioner import Partitioner, PartitionResult
from executorch.exir.passes import MemoryPlanningPass
from executorch.exir.passes.init_mutable_pass import InitializedMutableBufferPass
from torch._ops import OpOverload
from torch.export import ExportedProgram

from qnnspec._eager import state_updates
from qnnspec._signature import Sample, StrPath
from qnnspec._socs import Soc
from qnnspec._workspace import staged_file
from qnnspec.executorch import _state
from qnnspec.executorch._choices import Op
from qnnspec.executorch._partitioner import QnnspecPartitioner
from qnnspec.executorch._prepare import ops_to_keep_whole


def lower(
    program: ExportedProgram,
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
    cpu_partitioners: Sequence[Partitioner] = (),
    etrecord: StrPath | None = None,
) -> ExecutorchProgramManager:
    """Lowers `program` to the HTP, and leaves unsupported ops on the CPU.

    The options are those of `QnnspecPartitioner`. `cpu_partitioners`, such as XNNPACK's, are
    offered what is left. `etrecord` is a file to write for ExecuTorch's devtools.
    """
    if not isinstance(program, ExportedProgram):
        raise TypeError(
            "the model must be what torch.export.export returns, "
            f"but is of type {type(program).__name__}"
        )
    partitioner = QnnspecPartitioner(
        soc=soc,
        sdk=sdk,
        sdk_root=sdk_root,
        executorch=executorch,
        performance_mode=performance_mode,
        shared_buffers=shared_buffers,
        precision=precision,
        calibration=calibration,
        range_method=range_method,
        effort=effort,
        block_size=block_size,
        mixed_precision=mixed_precision,
        input=input,
        no_verify=no_verify,
        verify_budget=verify_budget,
        tune=tune,
        tune_trials=tune_trials,
        extra_specs=extra_specs,
        cpu_nodes=cpu_nodes,
        cpu_ops=cpu_ops,
        cpu_modules=cpu_modules,
    )
    partitioner._keeps_state = True
    with nullcontext() if etrecord is None else staged_file(Path(etrecord)) as record:
        edge = to_edge_transform_and_lower(
            program,
            partitioner=[partitioner, *map(_Follower, cpu_partitioners)],
            # The check refuses ops outside core ATen, even those that the HTP or a kernel takes.
            compile_config=EdgeCompileConfig(_check_ir_validity=False),
            generate_etrecord=record is not None,
        )
        # By default, a written buffer that no delegate keeps would start with undefined contents.
        state = InitializedMutableBufferPass(list(state_updates(edge.exported_program())))
        # The runtime would copy a shared buffer into its own memory, if it had planned any for it.
        is_planned = not shared_buffers
        memory = MemoryPlanningPass(alloc_graph_input=is_planned, alloc_graph_output=is_planned)
        config = ExecutorchBackendConfig(passes=[state], memory_planning_pass=memory)
        lowered = edge.to_executorch(config)
        _state.put_into(lowered, config)
        if record is not None:
            lowered.get_etrecord().save(record)
    return lowered


class _Follower(Partitioner):  # type: ignore[misc]
    """ExecuTorch decomposes for each partitioner in turn, which would undo what the first kept."""

    def __init__(self, inner: Partitioner) -> None:
        super().__init__(inner.spec)
        self._inner = inner

    def ops_to_not_decompose(self, ep: ExportedProgram) -> tuple[list[OpOverload], None]:
        return ops_to_keep_whole(ep), None

    def partition(self, exported_program: ExportedProgram) -> PartitionResult:
        return self._inner.partition(exported_program)
