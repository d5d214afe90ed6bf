"""The models of one file with several methods, and the flags that describe those."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from qnnspec._errors import InputError
from qnnspec._signature import Sample
from qnnspec._workspace import Model, Workspace

Shapes: TypeAlias = str | Sequence[str] | Mapping[str, Mapping[str, Sequence[int]]]
"""As the flag has them, or for each method's name the sizes of its inputs."""


def shape_flags(shapes: Shapes | None) -> list[str]:
    if not isinstance(shapes, Mapping):
        return [shapes] if isinstance(shapes, str) else list(shapes or [])
    return [
        f"{name}:" + ",".join(f"{key}={'x'.join(map(str, it))}" for key, it in inputs.items())
        for name, inputs in shapes.items()
    ]


def constant_flags(constants: Mapping[str, int | Sequence[int]] | None) -> list[str]:
    lists = {name: [it] if isinstance(it, int) else it for name, it in (constants or {}).items()}
    return [f"{name}={','.join(str(int(it)) for it in own)}" for name, own in lists.items()]


@dataclass(frozen=True)
class Methods:
    # The key of a lone model is None.
    workspaces: Mapping[str | None, Workspace]
    stand_in: Path | None

    @classmethod
    @contextmanager
    def of(cls, models: "Model | Mapping[str, Model]", stand_in: "Model | None") -> Iterator[Self]:
        named = models.items() if isinstance(models, Mapping) else [(None, models)]
        with ExitStack() as stack:
            workspaces = {name: stack.enter_context(Workspace.of(it)) for name, it in named}
            if not workspaces:
                raise InputError("there is no model")
            other = None if stand_in is None else stack.enter_context(Workspace.of(stand_in)).model
            yield cls(workspaces, other)

    @property
    def operands(self) -> list[str]:
        return [_named(name, it.model) for name, it in self.workspaces.items()]

    def write_samples(self, given: Sample | Iterable[Sample] | None) -> list[str]:
        """Samples that name no method take the first one's names for their tensors."""
        if isinstance(given, Mapping) and given and given.keys() <= self.workspaces.keys():
            each = {name: self.workspaces[name].write_samples(it) for name, it in given.items()}
            return [_named(name, path) for name, paths in each.items() for path in paths]
        return list(map(str, next(iter(self.workspaces.values())).write_samples(given)))


def _named(name: str | None, path: Path) -> str:
    return str(path) if name is None else f"{name}={path}"
