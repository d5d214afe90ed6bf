"""The nodes that the user keeps on the CPU, or gives a precision of their own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from itertools import accumulate
from pathlib import Path
from typing import Self, TypeAlias

import yaml
from torch._ops import OpOverload, OpOverloadPacket
from torch.export import ExportedProgram
from torch.fx import GraphModule, Node

from qnnspec._errors import InputError
from qnnspec._signature import StrPath
from qnnspec.executorch._marks import Mark
from qnnspec.executorch._nodes import op_name

Op: TypeAlias = "str | OpOverload | OpOverloadPacket"


@dataclass(frozen=True)
class Pattern:
    """Selects nodes as an entry of a mixed-precision file does."""

    selector: str
    text: str

    @classmethod
    def each_of(cls, selector: str, given: Iterable[Op]) -> list[Self]:
        is_one = isinstance(given, str | OpOverload | OpOverloadPacket)
        return [cls(selector, str(it).replace("::", ".")) for it in ([given] if is_one else given)]

    def matches(self, node: Node) -> bool:
        return any(fnmatchcase(name, self.text) for name in self._names(node))

    def require_match(self, nodes: Sequence[Node]) -> None:
        if not any(map(self.matches, nodes)):
            names = {name for node in nodes for name in self._names(node)}
            hint = "".join(
                f"; did you mean `{it}`?" for it in get_close_matches(self.text, names, 1)
            )
            raise InputError(f"no {self.selector} of the model matches `{self.text}`{hint}")

    def _names(self, node: Node) -> Iterator[str]:
        paths = {
            "node": [node.name],
            "op": [op_name(node), op_name(node).partition(".")[2]],
            "module": [path for path, _class in node.meta.get("nn_module_stack", {}).values()],
        }
        for path in filter(None, paths[self.selector]):
            yield from accumulate(path.split("."), "{}.{}".format)


@dataclass(frozen=True)
class Choices:
    kept_on_cpu: Sequence[Pattern]
    precisions: Sequence[tuple[Pattern, str]]

    def marks(self, nodes: Sequence[Node]) -> dict[str, Mark]:
        """By the names of `nodes`. A pattern that matches none of them is an error."""
        for pattern in self.kept_on_cpu:
            pattern.require_match(nodes)
        return {node.name: self._mark(node) for node in nodes}

    def _mark(self, node: Node) -> Mark:
        precisions = [precision for pattern, precision in self.precisions if pattern.matches(node)]
        return Mark(
            node.name,
            op_name(node),
            is_kept_on_cpu=any(pattern.matches(node) for pattern in self.kept_on_cpu),
            precision=precisions[-1] if precisions else None,
        )


def read_precisions(path: StrPath) -> list[tuple[Pattern, str]]:
    """The entries of a mixed-precision file that the compiler has accepted."""
    entries = yaml.load(Path(path).read_bytes(), yaml.BaseLoader)["overrides"]
    return [
        (pattern, entry["precision"])
        for entry in entries
        for selector in entry.keys() - {"precision"}
        for pattern in Pattern.each_of(selector, [entry[selector]])
    ]


def calls_in(program: ExportedProgram) -> list[Node]:
    """With those of nested graphs, such as the body of a `torch.no_grad()` block."""
    graphs = (it.graph for it in program.graph_module.modules() if isinstance(it, GraphModule))
    return [node for graph in graphs for node in graph.nodes if node.op == "call_function"]
