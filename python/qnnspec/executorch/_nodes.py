"""Facts about a graph's nodes, the same in the ATen and the edge dialect."""

import operator
from collections.abc import Iterable
from typing import Any

import torch
from executorch.exir.dialects.edge._ops import EdgeOpOverload
from executorch.exir.passes.dim_order_ops_registry import MemoryFormatOpsMap
from torch import Tensor
from torch._ops import OpOverload
from torch.fx import Node
from torch.utils._pytree import tree_leaves

from qnnspec import _facts


def aten_op(node: Node) -> OpOverload | None:
    """The op by which the compiler knows this node, if it calls one."""
    target = MemoryFormatOpsMap.get(node.target, node.target)
    op = target._op if isinstance(target, EdgeOpOverload) else target
    return op if isinstance(op, OpOverload) else None


def op_name(node: Node) -> str:
    op = aten_op(node)
    return str(op) if op else getattr(node.target, "__name__", str(node.target))


def owner(node: Node) -> Node:
    """The node that computes this one's value. A `getitem` only picks one of its results."""
    return owner(node.all_input_nodes[0]) if node.target is operator.getitem else node


def results(node: Node) -> list[Any]:
    return [value for value in tree_leaves(node.meta.get("val")) if value is not None]


def gives_tensors(node: Node) -> bool:
    """False of assertions, and of arithmetic on sizes."""
    return any(isinstance(value, Tensor) for value in results(node))


def is_static_tensor(value: object) -> bool:
    return isinstance(value, Tensor) and all(isinstance(size, int) for size in value.shape)


def reads_only_shapes(node: Node) -> bool:
    """True of `zeros_like` and its kin."""
    return op_name(node) in _facts.SHAPE_ONLY


def only_copies(node: Node) -> bool:
    op = aten_op(node)
    if op is None:
        return node.target is operator.getitem
    return op.is_view or torch.Tag.view_copy in op.tags or str(op) in _facts.COPY


def inputs_of(nodes: Iterable[Node]) -> list[Node]:
    """The values that `nodes` read from other nodes."""
    inside = dict.fromkeys(nodes)
    operands = (operand for node in inside for operand in node.all_input_nodes)
    return list(dict.fromkeys(operand for operand in operands if operand not in inside))


def outputs_of(nodes: Iterable[Node]) -> list[Node]:
    """Those of `nodes` that other nodes read."""
    inside = dict.fromkeys(nodes)
    return [node for node in inside if any(user not in inside for user in node.users)]
