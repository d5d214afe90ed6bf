"""Compiles partitions into delegates for the stock runtime's QNN backend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import final

from executorch.exir._serialize._program import deserialize_pte_binary
from executorch.exir.backend.backend_details import BackendDetails, PreprocessResult
from executorch.exir.backend.compile_spec_schema import CompileSpec
from executorch.exir.backend.partitioner import DelegationSpec
from executorch.exir.lowered_backend_module import LoweredBackendModule
from torch import nn
from torch.export import ExportedProgram
from torch.fx import Node

from qnnspec._eager import state_updates
from qnnspec._errors import InputError, UnsupportedError
from qnnspec._workspace import scratch_folder
from qnnspec.executorch import _weights
from qnnspec.executorch._fragment import Fragment
from qnnspec.executorch._samples import Samples
from qnnspec.executorch._signatures import signed_together
from qnnspec.executorch._state import carrying
from qnnspec.executorch._target import Target

# The runtime asks a context binary for the graph that is named after the method.
_METHOD = "forward"


def delegation_spec(
    target: Target, calibration: Samples | None, input: Samples | None, model: bytes
) -> DelegationSpec:
    request = _Request("qnnspec", b"", target, calibration, input, model)
    return DelegationSpec(QnnspecBackend.__name__, [request])


@dataclass
class _Request(CompileSpec):  # type: ignore[misc]
    """From the partitioner to the backend. It is never written to a file."""

    target: Target
    calibration: Samples | None
    input: Samples | None
    # The fingerprint of the whole model.
    model: bytes


@final
class QnnspecBackend(BackendDetails):  # type: ignore[misc]
    """ExecuTorch calls it for each partition that `QnnspecPartitioner` makes."""

    @classmethod
    def copy_exported_program_for_preprocess(
        cls, edge_program: ExportedProgram, compile_specs: list[CompileSpec]
    ) -> ExportedProgram:
        """It is only read, so its weights need no copy."""
        return edge_program

    @staticmethod
    def preprocess(
        edge_program: ExportedProgram, compile_specs: list[CompileSpec]
    ) -> PreprocessResult:
        return _compile([edge_program], compile_specs)[0]

    @classmethod
    def preprocess_multimethod(
        cls,
        edge_programs: dict[str, list[ExportedProgram]],
        compile_specs: dict[str, list[list[CompileSpec]]],
    ) -> dict[str, list[PreprocessResult]]:
        if others := edge_programs.keys() - {_METHOD}:
            raise UnsupportedError(f"only `{_METHOD}` can go to the HTP, and not `{min(others)}`")
        return {_METHOD: _compile(edge_programs[_METHOD], compile_specs[_METHOD][0])}


def _compile(
    partitions: Sequence[ExportedProgram], compile_specs: list[CompileSpec]
) -> list[PreprocessResult]:
    match compile_specs:
        case [_Request(target=target, calibration=calibration, input=input, model=model)]:
            pass
        case _:
            raise InputError("QnnspecBackend takes only the partitions of a QnnspecPartitioner")
    with scratch_folder() as folder:
        inputs = [_variable_inputs(partition) for partition in partitions]

        def write(samples: Samples | None, name: str) -> Sequence[Path | None]:
            return samples.write(inputs, folder / name) if samples else [None] * len(partitions)

        to_calibrate = write(calibration, "calibration")
        to_verify = to_calibrate if input is calibration else write(input, "input")
        results = [
            _delegate_in(target.compile(_fragment(partition), own, checked), partition)
            for partition, own, checked in zip(partitions, to_calibrate, to_verify, strict=True)
        ]
    signed = signed_together([result.processed_bytes for result in results], model)
    for result, delegate in zip(results, signed, strict=True):
        result.processed_bytes = delegate
    _watch_for_delegates()
    return results


def _variable_inputs(partition: ExportedProgram) -> list[Node]:
    names = partition.graph_signature.user_inputs
    return [node for node in partition.graph.find_nodes(op="placeholder") if node.name in names]


def _fragment(partition: ExportedProgram) -> Fragment:
    graph, updates = partition.graph, state_updates(partition)
    calls = [node for node in graph.nodes if node.op == "call_function"]
    results = {it.name: it for it in graph.output_node().all_input_nodes}
    outputs = [it for name, it in results.items() if name not in updates.values()]
    state = {name: results[update] for name, update in updates.items()}
    stored = _weights.real_weights(partition)
    return Fragment(calls, graph.find_nodes(op="placeholder"), outputs, stored, state)


def _delegate_in(pte: bytes, partition: ExportedProgram) -> PreprocessResult:
    """The compiler alone knows the delegate's id and options."""
    compiled = deserialize_pte_binary(pte)
    program = compiled.program
    (delegate,) = program.execution_plan[0].delegates
    if compiled.mutable_data:
        delegate.compile_specs.append(carrying(compiled))
    return PreprocessResult(
        processed_bytes=program.backend_delegate_data[delegate.processed.index].data,
        debug_handle_map=_debug_handles(partition),
        _delegate_info_meta=delegate,
    )


def _debug_handles(partition: ExportedProgram) -> dict[str, tuple[int, ...]]:
    calls = (node for node in partition.graph.nodes if node.op == "call_function")
    return {it.name: (it.meta["debug_handle"],) for it in calls if "debug_handle" in it.meta}


def _address_to_runtime(_parent: nn.Module, _name: str, module: nn.Module | None) -> None:
    """ExecuTorch takes one id both to find a backend's class and to name it in the file. The file
    needs the id that ExecuTorch's own Qualcomm class has, so it is set as the result joins a graph.
    """
    if isinstance(module, LoweredBackendModule) and module.backend_id == QnnspecBackend.__name__:
        delegate = module.meta.pop("_delegate_info_meta")
        module._backend_id, module._compile_specs = delegate.id, delegate.compile_specs


@cache
def _watch_for_delegates() -> None:
    """Only once there is one, so that an import changes nothing in PyTorch."""
    nn.modules.module.register_module_module_registration_hook(_address_to_runtime)
