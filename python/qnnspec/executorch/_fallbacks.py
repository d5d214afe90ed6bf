"""The report of what stays off the HTP."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from executorch.exir.delegate import executorch_call_delegate
from tabulate import tabulate
from torch.fx import Node

from qnnspec.executorch._marks import Mark
from qnnspec.executorch._nodes import gives_tensors, op_name


@dataclass(frozen=True, kw_only=True)
class Fallback:
    """A node of the model that is left to the CPU, in whole or in part."""

    node: str
    op: str
    reason: str
    cpu_ops: tuple[str, ...]
    """What is left of it in the edge dialect."""


def fallbacks(on_cpu: Mapping[Node, str]) -> tuple[Fallback, ...]:
    parts: dict[tuple[str, str], list[Node]] = {}
    for node in on_cpu:
        if gives_tensors(node) and node.target is not executorch_call_delegate:
            mark = Mark.of(node)
            parts.setdefault((mark.node, mark.op), []).append(node)
    return tuple(
        Fallback(
            node=name,
            op=op,
            reason="; ".join(dict.fromkeys(on_cpu[node] for node in nodes)),
            cpu_ops=tuple(dict.fromkeys(map(op_name, nodes))),
        )
        for (name, op), nodes in parts.items()
    )


def table(rows: Sequence[Fallback]) -> str:
    cells = [(row.node, row.op, ", ".join(row.cpu_ops), row.reason) for row in rows]
    return str(tabulate(cells, headers=["node", "op", "runs as", "why"], disable_numparse=True))
