"""The ops of the namespace `complex`: ATen's, with each complex tensor as two real ones."""

from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves

from bless.model import find_op

NAMESPACE = "complex"
# The argument `x_imag` is the imaginary part of `x`.
SUFFIX = "_imag"
LIBRARY = torch.library.Library(NAMESPACE, "FRAGMENT")


def define(name: str, schema: str) -> str | None:
    """Makes the op one that PyTorch can run. Gives the problem if it does not stand for ATen's."""
    aten_name = name.replace(NAMESPACE, "aten", 1)
    try:
        whole = find_op(aten_name)
    except AttributeError:
        return f"PyTorch has no op {aten_name}, which {name} would stand for"
    arguments = torch._C.parse_schema(schema).arguments
    own = [described(it) for it in arguments if not it.name.endswith(SUFFIX)]
    if own != [described(it) for it in whole._schema.arguments]:
        return f"{name} needs the arguments of {whole._schema}, each perhaps with its `{SUFFIX}`"

    def run(*positional: Any, **named: Any) -> Any:
        given = dict(zip((it.name for it in arguments), positional, strict=False)) | named
        reals = {key: it for key, it in given.items() if not key.endswith(SUFFIX)}
        results = whole(**{key: join(it, given.get(key + SUFFIX)) for key, it in reals.items()})
        split = [part.clone() for result in tree_leaves(results) for part in parts_of(result)]
        return split[0] if len(split) == 1 else tuple(split)

    LIBRARY.define(schema)
    LIBRARY.impl(find_op(name), run, "CompositeExplicitAutograd")
    return None


def described(argument: torch._C.Argument) -> tuple[str, str, str]:
    return argument.name, str(argument.type), repr(argument.default_value)


def join(real: Any, imaginary: Any) -> Any:
    if imaginary is None:
        return real
    return torch.complex(real, imaginary) if isinstance(real, Tensor) else complex(real, imaginary)


def parts_of(tensor: Tensor) -> list[Tensor]:
    tensor = tensor.resolve_conj()
    return [tensor.real, tensor.imag] if tensor.is_complex() else [tensor]
