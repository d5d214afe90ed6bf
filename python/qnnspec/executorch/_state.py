"""Gives a delegate the state that the compiler laid out for it.

ExecuTorch leaves a buffer that a delegate owns out of the method, and its Qualcomm runtime would
neither initialize that nor keep it apart for each load. So the compiler's own values for it are put
into the method, once that has been emitted.
"""

from dataclasses import replace

from executorch.exir import ExecutorchBackendConfig, ExecutorchProgramManager, schema
from executorch.exir._serialize._program import PTEFile
from executorch.exir._serialize._serialize import serialize_for_executorch
from executorch.exir.backend.compile_spec_schema import CompileSpec
from executorch.exir.emit._emit_program import EmitterOutput

_KEY = "qnnspec_state"
_ALIGNMENT = 16


def carrying(compiled: PTEFile) -> CompileSpec:
    """An option of the delegate that takes its state to `put_into`, and that no file keeps."""
    spec = CompileSpec(_KEY, b"")
    spec.plan = replace(compiled.program.execution_plan[0], delegates=[])
    spec.first_values = compiled.mutable_data
    return spec


def put_into(lowered: ExecutorchProgramManager, config: ExecutorchBackendConfig) -> None:
    emitted, is_changed = lowered._emitter_output, False
    for plan in emitted.program.execution_plan:
        (chain,) = plan.chains
        for call in [it.instr_args for it in chain.instructions]:
            if not isinstance(call, schema.DelegateCall):
                continue
            delegate = plan.delegates[call.delegate_index]
            *others, last = delegate.compile_specs or [None]
            if last and last.key == _KEY:
                delegate.compile_specs, is_changed = others, True
                _graft(last, emitted, plan, call)
    if is_changed:
        lowered._pte_data, lowered._tensor_data = serialize_for_executorch(
            emitted, config, lowered._data_serializer, lowered._named_data
        )


def _graft(
    state: CompileSpec,
    emitted: EmitterOutput,
    plan: schema.ExecutionPlan,
    call: schema.DelegateCall,
) -> None:
    inner = state.plan
    # With shared buffers, a method may have no arena yet.
    start = -(-sum(plan.non_const_buffer_sizes[1:2]) // _ALIGNMENT) * _ALIGNMENT
    plan.non_const_buffer_sizes[1:2] = [start + inner.non_const_buffer_sizes[-1]]
    indices = dict(zip(inner.inputs + inner.outputs, call.args, strict=True))
    for index in range(len(indices), len(inner.values)):
        value = inner.values[index].val
        if isinstance(value, schema.Tensor):
            offset = start + value.allocation_info.memory_offset
            value = replace(value, allocation_info=schema.AllocationDetails(1, offset, 0))
            if value.data_buffer_idx:
                # The first entry is a placeholder.
                emitted.mutable_data = emitted.mutable_data or [schema.Buffer(b"")]
                emitted.mutable_data.append(state.first_values[value.data_buffer_idx])
                value.data_buffer_idx = len(emitted.mutable_data) - 1
        indices[index] = len(plan.values)
        plan.values.append(schema.EValue(value))

    own, *moves = (it.instr_args for it in inner.chains[0].instructions)
    call.args = [indices[it] for it in own.args]
    # At the end they shift no other instruction's number, by which profiles know them.
    plan.chains[0].instructions += [
        schema.Instruction(schema.MoveCall(indices[it.move_from], indices[it.move_to]))
        for it in moves
    ]
