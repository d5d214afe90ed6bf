"""One suite's golden: a safetensors file whose metadata holds the cases' graphs as JSON."""

import importlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from bless import parts
from bless.model import Json, Model, find_op

# The crate around this package holds the same number.
VERSION = 1
METADATA_KEY = "qnnspec"
# Cases are checked in, so they stay small.
MAX_CASE_BYTES = 256 * 1024


@dataclass
class Golden:
    header: Json
    tensors: dict[str, Tensor] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            with safe_open(path, "pt") as file:
                tensors = {key: file.get_tensor(key) for key in file.offset_keys()}
                return cls(json.loads(file.metadata()[METADATA_KEY]), tensors)
        except (OSError, SafetensorError):
            return None

    def to_bytes(self) -> bytes:
        return save(self.tensors, {METADATA_KEY: json.dumps(self.header, separators=(",", ":"))})

    def agrees_with(self, other: Self) -> bool:
        """Another CPU may differ in a result's last bits, which is no reason to rewrite a file."""
        return self.header == other.header and all(
            key in other.tensors and nearly_equal(tensor, other.tensors[key])
            for key, tensor in self.tensors.items()
        )


def record(suite: Json) -> tuple[Golden | None, list[str]]:
    """Gives the golden of the cases that PyTorch runs, and a message for each that it does not."""
    if problem := schema_problem(suite):
        return None, [problem]
    header = {"version": VERSION, "schema": suite["schema"], "writes_back": suite["writes_back"]}
    if digest := suite.get("imports"):
        header["imports"] = digest
    golden, problems = Golden(header | {"cases": []}), []
    for number, case in enumerate(suite["cases"], start=1):
        try:
            recorded, tensors = record_case(case, number, writes_back=suite["writes_back"])
        except Exception as error:  # PyTorch's refusals are of many types.
            reason = str(error).strip() or type(error).__name__
            problems.append(
                f"cannot record case {number} of {suite['name']}: {case['text']}\n{reason}"
            )
        else:
            golden.header["cases"].append(recorded)
            golden.tensors |= tensors
    return golden, problems


def schema_problem(suite: Json) -> str | None:
    name, schema = suite["name"], suite["schema"]
    if schema is None:
        return None
    if name.startswith(f"{parts.NAMESPACE}."):
        return parts.define(name, schema)
    try:
        if module := suite.get("defined_by"):
            importlib.import_module(module)
    except ImportError as error:
        return f"cannot import what defines {name}\n{error}"
    try:
        real = str(find_op(name)._schema)
    except AttributeError:
        namespace, packet, _ = name.split(".")
        overloads = torch._C._jit_get_schemas_for_operator(f"{namespace}::{packet}")
        hints = [f"it has: {it}" for it in overloads]
        if not overloads and namespace != "aten":
            hints.append("name the Python file that defines it with `--import`")
        return "\n".join([f"PyTorch has no op {name}", *hints])
    if real == schema:
        return None
    return f"the schema of {name} is not PyTorch's\nthe spec: {schema}\nPyTorch:  {real}"


def record_case(case: Json, number: int, *, writes_back: bool) -> tuple[Json, dict[str, Tensor]]:
    text, is_rejected = case["text"], case["rejects"] is not None
    torch.manual_seed(0)
    model = Model(text, f"{number}.")
    model.run(case["program"], keeps_results=not is_rejected)
    recorded = {"text": text, "is_rejected": is_rejected, "call": model.graph}
    tensors = model.tensors

    if writes_back and not is_rejected:
        model = Model(text, f"{number}.w")
        model.run_write_backs(case["program"])
        if model.graph["outputs"]:
            recorded["write_back"] = model.graph
            tensors |= model.tensors

    if (size := sum(tensor.nbytes for tensor in tensors.values())) > MAX_CASE_BYTES:
        raise ValueError(f"its tensors take {size} bytes, and the limit is {MAX_CASE_BYTES}")
    return recorded, tensors


def nearly_equal(a: Tensor, b: Tensor) -> bool:
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False
    if not a.is_floating_point():
        return torch.equal(a, b)
    close = 8 * torch.finfo(torch.float32 if a.dtype == torch.float64 else a.dtype).eps
    scale = a.nan_to_num(0, 0, 0).abs().max().item() if a.numel() else 0
    return torch.allclose(a, b, rtol=0, atol=close * scale, equal_nan=True)
