"""Keeps a model's tensors in the layouts that ExecuTorch has: contiguous and channels-last.

ExecuTorch gets there by turning each view into a copy. That misses the views inside an op that is
kept whole, such as attention or an LSTM.
"""

import operator
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor
from torch._dispatch.python import enable_python_dispatcher
from torch.export import ExportedProgram
from torch.export.graph_signature import TensorArgument
from torch.fx import Node, map_arg

from qnnspec.executorch import _nodes

aten = torch.ops.aten


def make_results_contiguous(program: ExportedProgram, nodes: Iterable[Node]) -> None:
    """Adds a copy after each result that needs one. It costs nothing on the HTP."""
    graph = program.graph
    results = [result for node in nodes for result in _permuted_results(node)]
    for result in results:
        readers = list(result.users)
        with graph.inserting_after(result):
            options = {"memory_format": torch.contiguous_format}
            copy = graph.call_function(aten.clone.default, (result,), options)
        copy.meta = result.meta | {"val": result.meta["val"].contiguous()}
        for reader in readers:
            reader.replace_input_with(result, copy)
        for spec in program.graph_signature.output_specs:
            if spec.arg == TensorArgument(result.name):
                spec.arg = TensorArgument(copy.name)
    if results:
        # A view may have relied on the former strides.
        for view in graph.find_nodes(op="call_function", target=aten.view.default):
            view.target = aten.reshape.default
    program.graph_module.recompile()


def _permuted_results(node: Node) -> Iterator[Node]:
    """Those that are in neither layout even if the operands are contiguous."""
    op = _nodes.aten_op(node)
    if op is None or _nodes.only_copies(node) or not _nodes.gives_tensors(node):
        return
    with _nodes.results(node)[0].fake_mode, enable_python_dispatcher():
        args, kwargs = map_arg((node.args, node.kwargs), lambda it: it.meta["val"].contiguous())
        value = op(*args, **kwargs)
    if isinstance(value, Tensor):
        results = {node: value}
    else:
        picks = (user for user in node.users if user.target is operator.getitem)
        results = {pick: value[pick.args[1]] for pick in picks}
    for result, it in results.items():
        if not (it.is_contiguous() or it.is_contiguous(memory_format=torch.channels_last)):
            yield result
