"""Readies a model before ExecuTorch decomposes it.

ExecuTorch keeps an op whole everywhere or nowhere, and its CPU kernels are for core ops only. So
the nodes that will not go to the HTP are decomposed here, one by one.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from executorch.exir.operator.util import _QUANT_PRIMITIVES
from executorch.exir.passes.constant_prop_pass import constant_prop_pass
from executorch.exir.passes.remove_graph_asserts_pass import RemoveNonCoreAtenOpGraphAssertsPass
from executorch.exir.tracer import _default_decomposition_table
from torch._ops import OpOverload
from torch.export import ExportedProgram
from torch.fx import Node, traceback

from qnnspec._errors import InputError
from qnnspec.executorch import _nodes
from qnnspec.executorch._choices import Choices, calls_in
from qnnspec.executorch._layout import make_results_contiguous
from qnnspec.executorch._marks import Mark
from qnnspec.executorch._plan import plan
from qnnspec.executorch._target import Target


def prepare(original: ExportedProgram, target: Target, choices: Choices) -> ExportedProgram:
    """`original` is left as it was."""
    program = _functional(original, choices)
    current = plan(program, target)
    if current.on_cpu:
        # ExecuTorch copies a stored constant into each partition, but would pass a computed one
        # as an input. Quantized weights keep their ops, which hold their scales.
        program = constant_prop_pass(program, set(_QUANT_PRIMITIVES))
        current = plan(program, target)

    table = _default_decomposition_table()
    # Some nodes outlast their decomposition, so each gets one try.
    tried: set[tuple[str, object]] = set()
    while True:
        calls = filter(_nodes.gives_tensors, current.on_cpu)
        pending = {node for node in calls if node.target in table or _has_body(node)}
        untried = {(Mark.of(node).node, node.target) for node in pending} - tried
        if not untried:
            break
        tried |= untried
        _mark_whole(program, set(program.graph.nodes) - pending)
        program = program.run_decompositions({op: _unless_whole(it) for op, it in table.items()})
        current = plan(program, target)

    delegated = [node for partition in current.partitions for node in partition]
    _mark_whole(program, set(delegated))
    make_results_contiguous(program, delegated)
    return program


def ops_to_keep_whole(program: ExportedProgram) -> list[OpOverload]:
    """ExecuTorch asks again once it has lowered, and fails if any of these is left on the CPU."""
    table = _default_decomposition_table()
    whole = (node for node in program.graph.nodes if Mark.of(node).is_whole)
    ops = dict.fromkeys(op for op in map(_nodes.aten_op, whole) if op is not None)
    return [op for op in ops if op in table and not op.is_view]


def _functional(original: ExportedProgram, choices: Choices) -> ExportedProgram:
    """The program without mutation, and with a mark on each node."""
    calls = calls_in(original)
    if any(Mark.find(node.meta) for node in calls):
        raise InputError(
            "a model takes one QnnspecPartitioner; `mixed_precision` gives it several precisions"
        )
    marks = choices.marks(calls)
    program: ExportedProgram = original.run_decompositions({})
    RemoveNonCoreAtenOpGraphAssertsPass()(program.graph_module)
    program.graph.eliminate_dead_code()

    graphs = {id(node.graph) for node in calls}
    for node in program.graph.nodes:
        names = (
            it.name for it in _ancestors(node.meta.get("from_node", [])) if it.graph_id in graphs
        )
        if node.op == "call_function":
            marks.get(next(names, ""), Mark.of(node)).put_on(node)
    return program


def _ancestors(sources: Iterable[traceback.NodeSource]) -> Iterator[traceback.NodeSource]:
    for source in sources:
        yield source
        yield from _ancestors(source.from_node)


def _has_body(node: Node) -> bool:
    return any(operand.op == "get_attr" for operand in node.all_input_nodes)


def _mark_whole(program: ExportedProgram, whole: set[Node]) -> None:
    for node in program.graph.nodes:
        if node.op == "call_function":
            Mark.of(node).put_on(node, is_whole=node in whole)


def _unless_whole(decompose: Callable[..., Any]) -> Callable[..., Any]:
    def decomposition(*args: Any, **kwargs: Any) -> Any:
        mark = Mark.find(traceback.get_current_meta())
        return NotImplemented if mark and mark.is_whole else decompose(*args, **kwargs)

    return decomposition
