"""Stores an op's calls and PyTorch's results for them, as graphs like those of the goldens."""

from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload
from torch.utils._pytree import tree_leaves, tree_map_only

from bless.golden import VERSION, Golden
from bless.makers import rounded_to_fp16
from bless.model import DTYPE_NAMES, Json, Model, Operand
from opinfo.calls import Call


class Sample(Model):
    """A graph of one call, whose tensors are all inputs and keep their values."""

    def __init__(self, call: Call, args: dict[str, Any], prefix: str) -> None:
        super().__init__(call.source, prefix)
        torch.default_generator.manual_seed(0)
        operands = tree_map_only(Tensor, Operand, args)
        for arg in call.op._schema.arguments:
            # A model may not write to its inputs, so the op gets a copy.
            if arg.is_write and isinstance(operands.get(arg.name), Operand):
                operands[arg.name] = self.call("aten.clone.default", {"self": operands[arg.name]})
        returned = self.call(str(call.op), operands)
        for result in filter(None, tree_leaves(returned)):
            self.output(result, keeps_data=True)

    def as_input(self, tensor: Tensor) -> Tensor:
        return tensor.detach().clone(memory_format=torch.contiguous_format)

    def compute(self, op: OpOverload, args: dict[str, Any]) -> Any:
        """Where PyTorch leaves the order of equal values open, the reference is its stable one."""
        match op._schema.name.removeprefix("aten::"):
            case "sort" | "argsort":
                return op.overloadpacket.stable(**args | {"stable": True})
            case "topk" if args["self"].dim() > 0:
                dim, largest = args.get("dim", -1), args.get("largest", True)
                ordered = args["self"].sort(dim=dim, descending=largest, stable=True)
                return [result.narrow(dim, 0, args["k"]).contiguous() for result in ordered]
            case _:
                return super().compute(op, args)


def record(calls: list[Call]) -> Golden:
    golden = Golden({"version": VERSION, "samples": []})
    for number, call in enumerate(calls):
        stored: Json = {"source": call.source, "dtype": DTYPE_NAMES[call.dtype]}
        forms = {"call": call.args}
        if (args := rounded(call)) is not None:
            forms["rounded"] = args
        for form, args in forms.items():
            try:
                require_plain(args)
                sample = Sample(call, args, f"{number}.{form}.")
            except Exception as error:  # PyTorch's refusals are of many types.
                stored.setdefault("unrecorded", str(error).partition("\n")[0])
            else:
                stored[form] = sample.graph
                golden.tensors |= sample.tensors
        golden.header["samples"].append(stored)
    return golden


def require_plain(args: dict[str, Any]) -> None:
    for leaf in tree_leaves(args):
        if isinstance(leaf, complex) or (isinstance(leaf, Tensor) and leaf.layout != torch.strided):
            raise ValueError("it is complex or sparse")


def rounded(call: Call) -> dict[str, Any] | None:
    """The arguments with their operands rounded to fp16, if there are floats among those."""
    operands = {
        arg.name: call.args[arg.name]
        for arg in call.op._schema.arguments
        if arg.name in call.args and any(kind in str(arg.type) for kind in ("Tensor", "number"))
    }
    if not any(map(is_float, tree_leaves(operands))):
        return None
    replaced: dict[str, Any] = tree_map_only(is_float, nearest_fp16, operands)
    return call.args | replaced


def is_float(value: Any) -> bool:
    if isinstance(value, Tensor):
        return value.is_floating_point() and value.layout == torch.strided
    return isinstance(value, float)


def nearest_fp16(value: Tensor | float) -> Tensor | float:
    if isinstance(value, Tensor):
        return rounded_to_fp16(value)
    return rounded_to_fp16(torch.tensor(value, dtype=torch.float64)).item()
