"""Cuts a graph into the partitions that the compiler accepts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from torch import Tensor
from torch.export import ExportedProgram
from torch.fx import Graph, Node

from qnnspec.executorch import _nodes, _weights
from qnnspec.executorch._fragment import Fragment
from qnnspec.executorch._marks import Mark
from qnnspec.executorch._target import Target

Partition: TypeAlias = tuple[Node, ...]


@dataclass(frozen=True)
class Plan:
    partitions: list[Partition]
    # Each call that is in no partition, with the reason. A `getitem` is not listed.
    on_cpu: dict[Node, str]


def plan(program: ExportedProgram, target: Target) -> Plan:
    """The compiler judges the whole graph in one call. A cut makes new inputs and outputs, and a
    variable of what was a constant, so the parts are then judged until nothing more is refused."""
    graph, constants = program.graph, _weights.constants(program)
    folded = _folded(graph, constants)
    refused = {node: reason for node in _calls(graph) if (reason := _unfit(node))}
    accepted: set[Partition] = set()
    while True:
        partitions = _cut(graph, refused, folded)
        objections: dict[Node, str] = {}
        for partition in partitions:
            if partition not in accepted:
                found = dict(_objections(partition, constants, folded, target, bool(refused)))
                objections |= found
                if not found:
                    accepted.add(partition)
        if not objections:
            break
        refused |= objections

    placed = {node for partition in partitions for node in partition}
    shared = "it computes a constant for the CPU, or for several partitions"
    on_cpu = {node: refused.get(node, shared) for node in _calls(graph) if node not in placed}
    return Plan(partitions, on_cpu)


def _calls(graph: Graph) -> Iterator[Node]:
    return (it for it in graph.nodes if it.op == "call_function" and _nodes.owner(it) is it)


def _folded(graph: Graph, constants: Mapping[str, Tensor]) -> set[Node]:
    """The nodes whose values depend on no input."""
    folded = {node for node in graph.find_nodes(op="placeholder") if node.name in constants}
    for node in graph.nodes:
        is_pure = node.op == "call_function" and not node.is_impure()
        if is_pure and folded.issuperset(node.all_input_nodes):
            folded.add(node)
    return folded


def _unfit(node: Node) -> str | None:
    """Why the compiler is not even asked about a node."""
    if Mark.of(node).is_kept_on_cpu:
        return "it is kept on the CPU by request"
    if _nodes.aten_op(node) is None:
        return "it is not an op on tensors"
    values = [value for it in (node, *node.all_input_nodes) for value in _nodes.results(it)]
    if not all(map(_nodes.is_static_tensor, values)):
        return "a shape or a number that it takes or gives is not known until the model runs"
    return None


def _cut(graph: Graph, refused: Mapping[Node, str], folded: set[Node]) -> list[Partition]:
    """Stages alternate, the even ones on the CPU. Each node runs in the first stage that it can,
    which gives the fewest partitions and no cycle among them."""
    stages: dict[Node, int] = {}
    for node in graph.nodes:
        earliest = max((stages[it] for it in node.all_input_nodes), default=0)
        is_for_htp = node.op == "call_function" and _nodes.owner(node) not in refused
        stages[node] = earliest + (earliest % 2 != (is_for_htp and node not in folded))

    # A constant goes with its readers, if they are together, and is then computed only once.
    calls = [node for node in _calls(graph) if node in folded and node not in refused]
    for node in reversed(calls):
        group = [node, *(user for user in node.users if _nodes.owner(user) is node)]
        readers = {stages[user] for it in group for user in it.users if user not in group}
        if len(readers) == 1 and min(readers) % 2:
            stages |= dict.fromkeys(group, min(readers))

    partitions = defaultdict(list)
    for node in graph.nodes:
        partitions[stages[node]].append(node)
    return [tuple(nodes) for stage, nodes in sorted(partitions.items()) if stage % 2]


def _objections(
    partition: Partition,
    constants: Mapping[str, Tensor],
    folded: set[Node],
    target: Target,
    is_cut: bool,
) -> Iterator[tuple[Node, str]]:
    inputs, outputs = _nodes.inputs_of(partition), _nodes.outputs_of(partition)
    variables = [input for input in inputs if input.name not in constants]
    # ExecuTorch passes every tensor to the delegate, but a context binary has no empty ones.
    empty = {it for it in (*variables, *outputs) if it.meta["val"].numel() == 0}
    if empty:
        for node in partition:
            if node in empty or any(it in empty for it in variables if node in it.users):
                yield _nodes.owner(node), "an empty tensor cannot enter or leave the HTP"
        return

    varying = {input for input in variables if input not in folded}
    for node in partition:
        if not _nodes.reads_only_shapes(node) and not varying.isdisjoint(node.all_input_nodes):
            varying.add(node)
    work = [node for node in partition if node in varying]
    if varying.isdisjoint(outputs) or (is_cut and all(map(_nodes.only_copies, work))):
        for node in partition:
            yield _nodes.owner(node), "its partition would compute nothing from its inputs"
        return

    fragment = Fragment(partition, inputs, outputs, constants)
    for problem in reversed(target.errors_in(fragment)):
        for node in fragment.causes(problem):
            yield _nodes.owner(node), problem.message
