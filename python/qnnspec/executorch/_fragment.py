"""Some nodes of a graph as an ordinary exported program, which the compiler can read."""

import json
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import torch
from torch import Tensor
from torch.export import ExportedProgram, ModuleCallEntry, ModuleCallSignature
from torch.export.graph_signature import (
    ExportGraphSignature,
    InputKind,
    InputSpec,
    OutputKind,
    OutputSpec,
    TensorArgument,
)
from torch.fx import Graph, GraphModule, Node
from torch.utils._pytree import tree_structure

from qnnspec._results import Problem
from qnnspec.executorch._marks import Mark
from qnnspec.executorch._nodes import aten_op, owner

_KEPT_METADATA = ("val", "stack_trace", "nn_module_stack")


class Fragment:
    """`inputs` and `outputs` are in the order in which the runtime binds them.

    The delegate takes a tensor's bytes to be contiguous. So where ExecuTorch holds one in another
    order, such as channels-last, the fragment itself rearranges it.
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        inputs: Sequence[Node],
        outputs: Sequence[Node],
        constants: Mapping[str, Tensor],
        state: Mapping[str, Node] | None = None,
    ) -> None:
        """`state` has the next value of each of the `constants` that has one."""
        self._state = state or {}
        self._nodes, self._outputs = nodes, outputs
        self._graph = Graph()
        # For the name of each node here, the given nodes that it is there for.
        self._causes: dict[str, list[Node]] = {}
        self._constants = {
            it.name: constants[it.name].detach() for it in inputs if it.name in constants
        }
        self.input_names = [it.name for it in inputs if it.name not in constants]
        self._precisions: dict[str, str] = {}

        ordered = sorted(inputs, key=lambda input: input.name not in constants)
        copies = {input: self._add_input(input) for input in ordered}
        for input in ordered:
            if input.name not in constants:
                copies[input] = self._from_memory(copies[input], self._readers(input))
        for node in nodes:
            copies[node] = self._add_call(node, copies)
        results = (self._to_memory(copies[it], [owner(it)]) for it in outputs)
        self._graph.output((*(copies[it] for it in self._state.values()), *results))

    def program(self) -> ExportedProgram:
        def input_spec(name: str) -> InputSpec:
            if name in self._state:
                return InputSpec(InputKind.BUFFER, TensorArgument(name), name, persistent=False)
            if name in self._constants:
                return InputSpec(InputKind.CONSTANT_TENSOR, TensorArgument(name), name)
            return InputSpec(InputKind.USER_INPUT, TensorArgument(name), None)

        def output_spec(result: object, state: str | None) -> OutputSpec:
            kind = OutputKind.BUFFER_MUTATION if state else OutputKind.USER_OUTPUT
            return OutputSpec(kind, TensorArgument(str(result)), state)

        (outputs,) = self._graph.output_node().args
        assert isinstance(outputs, tuple)
        results = outputs[len(self._state) :]
        signature = ExportGraphSignature(
            [input_spec(node.name) for node in self._graph.find_nodes(op="placeholder")],
            [output_spec(*it) for it in zip_longest(outputs, self._state)],
        )
        in_spec = tree_structure((tuple(self.input_names), {}))
        call = ModuleCallSignature([], [], in_spec, tree_structure(results), self.input_names)
        return ExportedProgram(
            root=GraphModule({}, self._graph),
            graph=self._graph,
            graph_signature=signature,
            state_dict={},
            range_constraints={},
            module_call_graph=[ModuleCallEntry("", call)],
            constants=dict(self._constants),
        )

    def write_precisions(self, folder: Path) -> Path | None:
        """A mixed-precision file, if any node has a precision of its own."""
        if not self._precisions:
            return None
        entries = [{"node": node, "precision": it} for node, it in self._precisions.items()]
        path = folder / "mixed-precision.yaml"
        path.write_text(json.dumps({"overrides": entries}))
        return path

    def causes(self, problem: Problem) -> Sequence[Node]:
        """The nodes without which `problem` would go away."""
        if problem.node in self._causes:
            return self._causes[problem.node]
        if problem.input in self._causes:
            return self._causes[problem.input]
        if problem.output is not None and problem.output < len(self._outputs):
            return [owner(self._outputs[problem.output])]
        return self._nodes

    def _readers(self, input: Node) -> list[Node]:
        return [node for node in self._nodes if node in input.users]

    def _add_input(self, input: Node) -> Node:
        placeholder = self._graph.placeholder(input.name)
        placeholder.meta["val"] = input.meta["val"]
        self._causes[placeholder.name] = self._readers(input)
        return placeholder

    def _add_call(self, node: Node, copies: Mapping[Node, Node]) -> Node:
        copy = self._graph.node_copy(node, copies.__getitem__)
        copy.meta = {key: node.meta[key] for key in _KEPT_METADATA if key in node.meta}
        self._causes[copy.name] = [owner(node)]
        if op := aten_op(node):
            copy.target = op
            copy.kwargs = {name: it for name, it in copy.kwargs.items() if _takes(op, name)}
            if precision := Mark.of(node).precision:
                self._precisions[copy.name] = precision
        return copy

    def _from_memory(self, placeholder: Node, causes: list[Node]) -> Node:
        value = placeholder.meta["val"]
        if value.is_contiguous():
            return placeholder
        order = value.dim_order()
        placeholder.meta["val"] = value.contiguous()
        stored = self._add_view("reshape", placeholder, [value.shape[it] for it in order], causes)
        return self._add_view(
            "permute", stored, [order.index(it) for it in range(value.ndim)], causes
        )

    def _to_memory(self, result: Node, causes: list[Node]) -> Node:
        value = result.meta["val"]
        if value.is_contiguous():
            return result
        stored = self._add_view("permute", result, list(value.dim_order()), causes)
        return self._add_view("reshape", stored, list(value.shape), causes)

    def _add_view(self, name: str, input: Node, axes: list[int], causes: list[Node]) -> Node:
        op = getattr(torch.ops.aten, name).default
        view = self._graph.create_node("call_function", op, (input, axes), name=f"layout_{name}")
        view.meta["val"] = op(input.meta["val"], axes)
        self._causes[view.name] = causes
        return view


def _takes(op: torch._ops.OpOverload, name: str) -> bool:
    """The edge dialect's forms of some ops have arguments of their own, such as `dim_order`."""
    return any(argument.name == name for argument in op._schema.arguments)
