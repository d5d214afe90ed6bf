"""Finds the calls that stand for each op among PyTorch's OpInfo samples."""

import contextlib
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Any, Self

import numpy
import torch
from torch import Tensor
from torch._ops import OpOverload
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from bless.model import defined, find_op

DTYPES = [torch.float32, torch.int64, torch.bool]
# For each dtype, of an op that has no OpInfo of its own.
MAX_BORROWED = 30


@dataclass
class Call:
    op: OpOverload
    args: dict[str, Any]
    # The OpInfo sample that it comes from, and the dtype that was asked of it.
    source: str
    dtype: torch.dtype

    def run(self, function: Callable[..., Any] | None = None) -> Any:
        args = copied(self.args) if self.op._schema.is_mutable else dict(self.args)
        names = [arg.name for arg in self.op._schema.arguments if not arg.kwarg_only]
        positional = [args.pop(name) for name in takewhile(args.__contains__, names)]
        return (function or self.op)(*positional, **args)

    def signature(self) -> str:
        return repr(tree_map_only(Tensor, lambda x: (x.dtype, x.shape), self.args))

    def recast(self, op: OpOverload) -> Self | None:
        """The same call of another overload or form, if PyTorch takes it."""
        wanted = {arg.name: arg for arg in op._schema.arguments}
        if not self.args.keys() <= wanted.keys():
            return None
        args = dict(self.args)
        for name, value in args.items():
            if isinstance(value, Tensor) and "number" in str(wanted[name].type):
                if value.dim() > 0:
                    return None
                args[name] = value.item()
        call = replace(self, op=op, args=args)
        try:
            if "out" in wanted and "out" not in args:
                args["out"] = torch.zeros_like(self.run())
            call.run()
        except Exception:  # PyTorch's refusals are of many types.
            return None
        return call


def collect(specs: dict[str, str]) -> dict[str, list[Call]]:
    """`specs` gives the file of each op, which it shares with its overloads and twins.

    An op gets the samples that consist of one call of it. If there are none, it borrows the calls
    of it that other samples make, and failing that the calls of the other ops of its file.
    """
    own: dict[str, list[Call]] = defaultdict(list)
    inner: dict[str, list[Call]] = defaultdict(list)
    for calls, is_alias in samples():
        for call in calls:
            if str(call.op) in specs:
                (own if len(calls) == 1 and not is_alias else inner)[str(call.op)].append(call)
    for op in list(own):
        for call in own[op]:
            for step in steps_of(call):
                inner[str(step.op)].append(step)

    found = {op: own[op] or borrowed(inner[op]) for op in specs}

    def of_relatives(op: str) -> list[Call]:
        relatives = [other for other in specs if specs[other] == specs[op]]
        recast = (call.recast(find_op(op)) for other in relatives for call in found[other])
        return borrowed(call for call in recast if call)

    return {op: calls or of_relatives(op) for op, calls in found.items()}


def samples() -> Iterator[tuple[list[Call], bool]]:
    """The calls that each sample makes, and whether through another name of its function."""
    for info in op_db:
        aliases = [alias.op for alias in info.aliases] + [info.operator_variant]
        for dtype in DTYPES:
            if not info.supports_dtype(dtype, "cpu"):
                continue
            seed()
            # `info.sample_inputs` gives the same, but inspects the stack, which takes minutes.
            for number, sample in enumerate(info.sample_inputs_func(info, "cpu", dtype, False)):
                for function in filter(None, [info.op, *aliases]):
                    run = partial(function, sample.input, *sample.args, **sample.kwargs)
                    calls = calls_of(run, f"{info.full_name} #{number}", dtype)
                    yield calls, function is not info.op


def seed() -> None:
    random.seed(0)
    numpy.random.seed(0)
    torch.default_generator.manual_seed(0)


def steps_of(call: Call) -> Iterator[Call]:
    """What a composite op consists of, at every depth, as `run_decompositions()` shows it."""
    if call.op._can_decompose():
        for step in calls_of(partial(call.run, call.op.decompose), call.source, call.dtype):
            yield step
            if step.op != call.op:
                yield from steps_of(step)


def calls_of(run: Callable[[], Any], source: str, dtype: torch.dtype) -> list[Call]:
    """Gives no call that PyTorch refuses."""
    with Recorder(source, dtype) as recorder, contextlib.suppress(Exception):
        run()
    calls: list[Call] = recorder.calls
    return calls


class Recorder(TorchDispatchMode):
    def __init__(self, source: str, dtype: torch.dtype) -> None:
        super().__init__()
        self.source, self.dtype = source, dtype
        self.calls: list[Call] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        names = (arg.name for arg in op._schema.arguments)
        named = dict(zip(names, args, strict=False)) | (kwargs or {})
        kept = copied(named) if op._schema.is_mutable else named
        result = defined(op, op(*args, **(kwargs or {})))
        self.calls.append(Call(op, kept, self.source, self.dtype))
        return result


def borrowed(calls: Iterable[Call]) -> list[Call]:
    distinct = {call.signature(): call for call in calls}
    chosen = []
    for dtype in DTYPES:
        of_dtype = [call for call in distinct.values() if call.dtype == dtype]
        chosen += random.Random(0).sample(of_dtype, min(len(of_dtype), MAX_BORROWED))
    return chosen


def copied(args: dict[str, Any]) -> dict[str, Any]:
    copies: dict[str, Any] = tree_map_only(Tensor, Tensor.clone, args)
    return copies
