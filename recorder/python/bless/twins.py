"""A checkout's lists of PyTorch's ops: their in-place and copying forms, and their schemas."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import torch
from torch._ops import OpOverload

HEADER = "# Written by `cargo xtask bless` from PyTorch's list of ops. Do not edit.\n"

# PyTorch tags it as changing metadata, but it changes only what autograd sees.
HARMLESS_IN_PLACE = {"aten.detach_.default"}


def lists() -> dict[str, str]:
    """The text of each file, by its path in a checkout."""
    return {"specs/twins.yaml": render(), "compiler/schemas.txt": schemas()}


def schemas() -> str:
    """Of the ops that export can record: it turns an `out` argument into a copy."""
    recordable = (op for op in all_ops() if not any(arg.is_out for arg in op._schema.arguments))
    lines = sorted(f"{op._schema}\n" for op in recordable if "backward" not in name_of(op))
    return HEADER + "".join(lines)


def bases() -> dict[str, tuple[str, str]]:
    """For each op that is derived from another: that one, and the form that it is of it."""
    ops = sorted(all_ops(), key=str)
    by_signature = {(name_of(op), signature(op)): op for op in ops}
    return {
        str(op): (str(base), form)
        for op in ops
        for form, base_name in derivations(op)
        if (base := by_signature.get((base_name, signature(op))))
    }


def render() -> str:
    twins: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for twin, (base, form) in bases().items():
        twins[base][form].append(twin)

    def line(base: str) -> str:
        forms = (f"{form}: [{', '.join(names)}]" for form, names in sorted(twins[base].items()))
        return f"{base}: {{ {', '.join(forms)} }}\n"

    return HEADER + "".join(map(line, sorted(twins)))


def all_ops() -> Iterator[OpOverload]:
    """The dispatcher's ops, which leaves out those that only TorchScript has."""
    for qualified in torch._C._dispatch_get_all_op_names():
        namespace, _, rest = qualified.partition("::")
        name, _, overload = rest.partition(".")
        if namespace == "aten":
            yield getattr(getattr(torch.ops.aten, name), overload or "default")


def derivations(op: OpOverload) -> Iterator[tuple[str, str]]:
    """The form that `op` has, with the name that its base would have."""
    name, arguments = name_of(op), op._schema.arguments
    written = [at for at, arg in enumerate(arguments) if arg.alias_info and arg.alias_info.is_write]
    if torch.Tag.view_copy in op.tags and name.endswith("_copy") and not written:
        yield "copy", name.removesuffix("_copy")
    elif written == [0] and str(arguments[0].type) == "Tensor" and keeps_metadata(op):
        if name.startswith("__i") and name.endswith("__"):
            yield "in_place", "__" + name.removeprefix("__i")
        elif name.endswith("_"):
            yield "in_place", name.removesuffix("_")


def keeps_metadata(op: OpOverload) -> bool:
    # PyTorch leaves the tag off some ops that resize, and off those of its other tensor layouts.
    untagged = any(word in name_of(op) for word in ("resize", "mkldnn", "sparse", "coalesced"))
    changes = untagged or torch.Tag.inplace_view in op.tags
    return not changes or str(op) in HARMLESS_IN_PLACE


def name_of(op: OpOverload) -> str:
    return op._schema.name.removeprefix("aten::")


def signature(op: OpOverload) -> tuple[Any, ...]:
    """A twin is bound by its base's schema, so even the defaults must agree.

    Only the first argument may have another name: `dropout_` has `self`, and `dropout` has `input`.
    """
    arguments = [
        (at and arg.name, str(arg.type), arg.has_default_value(), repr(arg.default_value))
        for at, arg in enumerate(op._schema.arguments)
    ]
    return (*arguments, len(op._schema.returns))
