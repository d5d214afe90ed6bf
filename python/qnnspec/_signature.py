"""Gives the tensors of a sample the names of the model's inputs."""

import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeGuard

from qnnspec import _tensors
from qnnspec._errors import InputError
from qnnspec._results import Json, Method

if TYPE_CHECKING:
    from torch.export import ExportedProgram

StrPath: TypeAlias = str | os.PathLike[str]
Sample: TypeAlias = Any
"""A tensor, a tuple of arguments, a dict of them by name, `(args, kwargs)`, or a tensor file."""
Tensors: TypeAlias = dict[str, Any]

_Keys: TypeAlias = tuple[Any, ...]
_ABSENT = object()


@dataclass(frozen=True)
class _Input:
    name: str
    # The parameter of `forward`, and then the way into it if it is a container.
    keys: _Keys
    is_tensor: bool
    # What export made of an argument that is not a tensor, unless it is left to vary.
    fixed: object = _ABSENT


@dataclass(frozen=True)
class Signature:
    parameters: Sequence[str]
    inputs: Sequence[_Input]

    @classmethod
    def of_program(cls, program: "ExportedProgram") -> Self:
        from torch.export.graph_signature import InputKind, TensorArgument
        from torch.utils._pytree import treespec_dumps

        specs = program.graph_signature.input_specs
        arguments = [spec.arg for spec in specs if spec.kind == InputKind.USER_INPUT]
        leaves = [
            (it.name, isinstance(it, TensorArgument), getattr(it, "value", _ABSENT))
            for it in arguments
        ]
        call = program.module_call_graph[0].signature
        assert call is not None, "the root module's signature is always kept"
        return cls._of(treespec_dumps(call.in_spec), call.forward_arg_names, leaves)

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """Reads only JSON. `torch.export.load` would need PyTorch, and would run pickles."""
        try:
            with zipfile.ZipFile(path) as archive:
                (entry,) = (it for it in archive.namelist() if Path(it).match("models/*.json"))
                module = json.loads(archive.read(entry))["graph_module"]
            leaves = filter(None, map(_serialized_leaf, module["signature"]["input_specs"]))
            call = module["module_call_graph"][0]["signature"]
            return cls._of(call["in_spec"], call.get("forward_arg_names"), list(leaves))
        except OSError as cause:
            raise InputError(f"{path}: cannot be read: {cause.strerror}") from cause
        except (zipfile.BadZipFile, LookupError, ValueError) as cause:
            raise InputError(f"{path}: it is not a file from torch.export.save") from cause

    @classmethod
    def of_methods(cls, methods: Sequence[Method], name: str | None) -> Self:
        """Of the method that `run` calls in a compiled file, whose inputs are flat."""
        on_htp = [it for it in methods if it.partitions] or methods
        called = [it for it in on_htp if it.name == (name or "forward") or len(on_htp) == 1]
        if not called:
            known = ", ".join(it.name for it in on_htp)
            raise InputError(f"there is no method `{name or 'forward'}`; give one of {known}")
        tensors = [tensor for method in called for tensor in method.inputs]
        names = [it.name or f"input_{at}" for at, it in enumerate(tensors)]
        return cls(names, [_Input(name, (name,), is_tensor=True) for name in names])

    @classmethod
    def _of(
        cls, in_spec: str, names: list[str] | None, leaves: list[tuple[str, bool, object]]
    ) -> Self:
        _version, root = json.loads(in_spec)
        args, kwargs = root["children_spec"]
        count = len(args["children_spec"])
        positional = names[:count] if names else [f"args[{at}]" for at in range(count)]
        parameters = [*positional, *_keys_of(kwargs)]
        trees = zip(parameters, args["children_spec"] + kwargs["children_spec"], strict=True)
        ways = (keys for parameter, tree in trees for keys in _ways_to_leaves(tree, (parameter,)))
        inputs = [
            _Input(name, keys, is_tensor, fixed)
            for keys, (name, is_tensor, fixed) in zip(ways, leaves, strict=True)
        ]
        return cls(parameters, inputs)

    def samples(self, given: Sample | Iterable[Sample]) -> Iterator[Tensors | Path]:
        """Goes through `given` once. It is itself the only sample if it has the form of one."""
        count = 0
        for count, sample in enumerate([given] if self.is_one(given) else given, 1):
            try:
                yield Path(sample) if is_path(sample) else self.bind(sample)
            except InputError as error:
                raise InputError(f"sample {count}: {error}") from None
        if count == 0:
            raise InputError("there are no samples; a generator gives its own only once")

    def loaded_samples(self, given: Sample | Iterable[Sample]) -> Iterator[Tensors]:
        for sample in self.samples(given):
            if isinstance(sample, Path):
                yield from (self.bind(_tensors.read(file)) for file in _tensors.files_at(sample))
            else:
                yield sample

    def bind(self, sample: Sample) -> Tensors:
        """The value of each input that export left to vary."""
        varying = [input.name for input in self.inputs if input.fixed is _ABSENT]
        if isinstance(sample, Mapping) and all(
            _tensors.is_tensor(sample.get(it)) for it in varying
        ):
            values = [sample.get(input.name, _ABSENT) for input in self.inputs]
        else:
            arguments = self._arguments(sample)
            values = [_follow(arguments, input.keys) for input in self.inputs]
        for input, value in zip(self.inputs, values, strict=True):
            _check(input, value)
        return {
            it.name: value
            for it, value in zip(self.inputs, values, strict=True)
            if it.name in varying
        }

    def _arguments(self, sample: Sample) -> dict[str, Any]:
        match sample:
            case Mapping():
                return dict(sample)
            case (tuple() as args, Mapping() as kwargs) if set(kwargs) <= set(self.parameters):
                pass
            case tuple() | list():
                args, kwargs = tuple(sample), {}
            case _:
                args, kwargs = (sample,), {}
        if len(args) > len(self.parameters):
            taken = ", ".join(self.parameters)
            raise InputError(f"there are {len(args)} arguments, but the model takes ({taken})")
        return {**dict(zip(self.parameters, args, strict=False)), **kwargs}

    def is_one(self, given: object) -> bool:
        if not isinstance(given, tuple | list):
            is_whole = isinstance(given, Mapping) or _tensors.is_tensor(given) or is_path(given)
            return is_whole or not (isinstance(given, Iterable) or hasattr(given, "__getitem__"))
        try:
            self.bind(given)
        except InputError:
            return False
        return True


def is_path(value: object) -> TypeGuard[StrPath]:
    return isinstance(value, str | os.PathLike)


def _check(input: _Input, value: object) -> None:
    if input.fixed is not _ABSENT:
        if value is not _ABSENT and (_tensors.is_tensor(value) or value != input.fixed):
            raise InputError(f"`{input.name}` was fixed at {input.fixed!r} by the export")
    elif value is _ABSENT:
        raise InputError(f"there is no value for the model's input `{input.name}`")
    elif input.is_tensor and not _tensors.is_tensor(value):
        raise InputError(f"`{input.name}` must be a tensor, but is of type {type(value).__name__}")


def _follow(value: Any, keys: _Keys) -> object:
    for key in keys:
        if isinstance(value, Mapping):
            value = value.get(key, _ABSENT)
        elif isinstance(key, int):
            value = value[key] if isinstance(value, Sequence) and key < len(value) else _ABSENT
        else:
            value = getattr(value, key, _ABSENT)
    return value


def _serialized_leaf(spec: Json) -> tuple[str, bool, object] | None:
    match spec:
        case {"user_input": {"arg": {"as_tensor": {"name": name}}}}:
            return name, True, _ABSENT
        case {"user_input": {"arg": {"as_sym_int": {"as_name": name}}}}:
            return name, False, _ABSENT
        case {"constant_input": {"name": name, "value": value}}:
            ((kind, fixed),) = value.items()
            return (
                name,
                False,
                None if kind == "as_none" else float(fixed) if kind == "as_float" else fixed,
            )
    return None


def _ways_to_leaves(tree: Json, way: _Keys) -> Iterator[_Keys]:
    if tree["type"] is None:
        yield way
        return
    for key, child in zip(_keys_of(tree), tree["children_spec"], strict=True):
        yield from _ways_to_leaves(child, (*way, key))


def _keys_of(tree: Json) -> Sequence[Any]:
    """The keys of a dict, the fields of a dataclass, or else positions."""
    context, count = tree["context"], len(tree["children_spec"])
    is_listed = isinstance(context, str) and context.startswith("[")
    match json.loads(context) if is_listed else None:
        case [[*names], [*_]] | [*names] if len(names) == count:
            return names
    return range(count)
