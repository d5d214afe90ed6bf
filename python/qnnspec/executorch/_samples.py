"""Turns samples for the whole model into samples for its partitions."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path

from torch.export import ExportedProgram
from torch.fx import GraphModule, Node

from qnnspec import _eager, _tensors
from qnnspec._signature import Sample, Signature, StrPath
from qnnspec.executorch import _weights

# Fusing a partition renames the values that it gives, but keeps their metadata.
_VALUE = "qnnspec_value"


class Samples:
    """Keeps the graph as it is now, since ExecuTorch then takes it apart."""

    def __init__(self, program: ExportedProgram, samples: Iterable[Sample] | StrPath) -> None:
        for node in program.graph.nodes:
            node.meta[_VALUE] = node.name
        self._samples = samples
        self._signature = Signature.of_program(program)
        self._weights = _weights.real_weights(program)
        self._state_updates = _eager.state_updates(program)
        self._module = GraphModule(program.graph_module, copy.deepcopy(program.graph))

    def write(self, inputs: Sequence[Sequence[Node]], folder: Path) -> list[Path]:
        """A folder for each partition, of the values that PyTorch gives its `inputs`.

        The samples are successive calls: each finds the buffers as the last one left them.
        """
        folders = [folder / f"partition_{at}" for at in range(len(inputs))]
        for it in folders:
            it.mkdir(parents=True)
        wanted = {node.meta[_VALUE] for nodes in inputs for node in nodes}
        wanted.update(self._state_updates.values())
        module, weights = self._computing_only(wanted), dict(self._weights)
        for count, sample in enumerate(self._signature.loaded_samples(self._samples), 1):
            values = _eager.record(module, weights, sample, lambda node: node.name in wanted)
            weights |= {name: values[update] for name, update in self._state_updates.items()}
            for nodes, it in zip(inputs, folders, strict=True):
                tensors = {node.name: values[node.meta[_VALUE]] for node in nodes}
                _tensors.write_npz(it / f"sample_{count:06}.npz", tensors)
        return folders

    def _computing_only(self, names: set[str]) -> GraphModule:
        graph = copy.deepcopy(self._module.graph)
        graph.output_node().args = (tuple(node for node in graph.nodes if node.name in names),)
        module = GraphModule(self._module, graph)
        graph.eliminate_dead_code()
        return module
