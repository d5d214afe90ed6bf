"""Runs an exported graph in PyTorch, and keeps the values of chosen nodes."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy
import torch
from torch import Tensor
from torch.export import ExportedProgram
from torch.fx import GraphModule, Interpreter, Node

from qnnspec._errors import InputError
from qnnspec._signature import Tensors


def weights_of(program: ExportedProgram) -> Tensors:
    """Parameters, buffers and constants, by the names of their placeholders."""
    stored = {**program.constants, **program.state_dict}
    specs = program.graph_signature.input_specs
    return {spec.arg.name: stored[spec.target] for spec in specs if spec.target in stored}


def state_updates(program: ExportedProgram) -> dict[str, str]:
    """For each weight that the model gives a new value by returning it, the node with that."""
    signature = program.graph_signature
    writers = signature.buffers_to_mutate | signature.parameters_to_mutate
    updates = {target: node for node, target in writers.items()}
    return {it.arg.name: updates[it.target] for it in signature.input_specs if it.target in updates}


def intermediates(program: ExportedProgram, samples: Iterable[Tensors]) -> Iterator[Tensors]:
    """The result of every node, in successive calls. Program and samples stay as they were."""
    weights = {name: copy.deepcopy(it) for name, it in weights_of(program).items()}
    updates = state_updates(program)

    def is_wanted(node: Node) -> bool:
        return node.op == "call_function" or node.name in updates.values()

    for sample in samples:
        values = record(program.graph_module, weights, sample, is_wanted)
        weights |= {name: values[update] for name, update in updates.items()}
        yield values


def record(
    module: GraphModule, weights: Tensors, sample: Tensors, is_wanted: Callable[[Node], bool]
) -> dict[str, Tensor]:
    placeholders = module.graph.find_nodes(op="placeholder")
    arguments = [
        weights[it.name] if it.name in weights else _argument(it, sample) for it in placeholders
    ]
    values: dict[str, Tensor] = {}
    with torch.no_grad():
        _Recorder(module, is_wanted, values).run(*arguments, enable_io_processing=False)
    return values


class _Recorder(Interpreter):
    def __init__(
        self, module: GraphModule, is_wanted: Callable[[Node], bool], values: dict[str, Tensor]
    ) -> None:
        super().__init__(module)
        self._is_wanted = is_wanted
        self._values = values

    def run_node(self, n: Node) -> Any:
        value = super().run_node(n)
        if isinstance(value, GraphModule) and all(map(_only_sets_a_mode, n.users)):
            return _Recorder(value, self._is_wanted, self._values).run
        if isinstance(value, Tensor) and self._is_wanted(n):
            # A later op may write to it.
            self._values[n.name] = value.detach().clone(memory_format=torch.contiguous_format)
        return value


def _only_sets_a_mode(node: Node) -> bool:
    """The compiler inlines the body of such a node, as of a `torch.no_grad()` block."""
    higher_order = torch.ops.higher_order
    return node.target in (higher_order.wrap_with_set_grad_enabled, higher_order.wrap_with_autocast)


def _argument(placeholder: Node, sample: Mapping[str, Any]) -> Any:
    """A copy of the sample's value, converted as the compiler converts a tensor file's."""
    name, expected = placeholder.name, placeholder.meta.get("val")
    if not isinstance(expected, Tensor):
        return sample.get(name, expected)
    given = sample[name]
    tensor = given if isinstance(given, Tensor) else torch.from_numpy(numpy.array(given))
    fits = tensor.ndim == expected.ndim and all(
        not isinstance(wanted, int) or size == wanted
        for size, wanted in zip(tensor.shape, expected.shape, strict=True)
    )
    if not fits or tensor.is_floating_point() != expected.is_floating_point():
        raise InputError(
            f"tensor `{name}` is {_type(tensor)}, but the model takes {_type(expected)}"
        )
    # The graph's views rely on the strides that it was exported with.
    copy = torch.empty_permuted(tensor.shape, expected.dim_order(), dtype=expected.dtype)
    return copy.copy_(tensor.detach())


def _type(tensor: Tensor) -> str:
    return f"{str(tensor.dtype).removeprefix('torch.')}{list(tensor.shape)}"
