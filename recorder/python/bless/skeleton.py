"""python -m bless.skeleton ROOT OP [--family NAME] < SUITES.json

Writes the beginning of a spec for each overload of OP that has none, with cases that PyTorch runs.
"""

import argparse
import difflib
import itertools
import json
import math
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch._C import Argument
from torch._ops import OpOverload

from bless import twins
from bless.makers import Makers
from bless.model import Json, find_op

SHAPES = ([3, 4], [4], [4, 4], [2, 3], [2, 3, 4], [1, 4, 6, 6], [1, 2, 4, 4, 4])
# The values that a case may have for each type, likeliest first.
CHOICES: dict[str, list[Any]] = {
    "bool": [False, True],
    "int": [1, 0, 2, 4],
    "float": [0.5],
    "number": [0.5, 2],
    "str": ["sum", "mean", "floor", "constant"],
    "List[int]": [[1], [2, 2], [3, 4], [1, 1, 1]],
    "List[float]": [[2.0, 2.0]],
    "List[bool]": [[True, True]],
}
# No spec can read them.
OPAQUE = ("Layout", "Device", "MemoryFormat", "Generator")
MOST_TRIES = 3000
NEIGHBOURS = 5


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("op")
    parser.add_argument("--family")
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    suites = [it for it in json.load(sys.stdin) if it["name"].startswith("aten.")]
    ops = wanted(options.op, {it["name"]: it["spec"] for it in suites})
    name = twins.name_of(ops[0])
    siblings = (it["spec"] for it in suites if it["name"].split(".")[1] == name)
    family = options.family or family_of(ops[0], suites)
    path = options.root / next(siblings, f"specs/ops/{family}/{name.strip('_')}.yaml")

    before = [path.read_text(encoding="utf-8").rstrip() + "\n"] if path.exists() else []
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}")
    staged.write_text("\n".join([*before, *map(skeleton, ops)]), encoding="utf-8")
    staged.replace(path)
    print(f"wrote {', '.join(map(str, ops))} to {path.relative_to(options.root)}")
    print(f"write the rules there, and run `cargo xtask try {name}`")


def wanted(word: str, specs: dict[str, str]) -> list[OpOverload]:
    """The overloads that `word` names, and that need a spec of their own."""
    name = word.replace("::", ".").removeprefix("torch.ops.").removeprefix("aten.")
    ops = sorted(twins.all_ops(), key=str)
    named = [op for op in ops if f"aten.{name}" in (str(op), str(op.overloadpacket))]
    if not named:
        near = difflib.get_close_matches(name, {twins.name_of(op) for op in ops}, n=1)
        fail(f"PyTorch has no op `{word}`" + "".join(f"; did you mean `{it}`?" for it in near))
    bases = twins.bases()
    if all(str(op) in bases for op in named):
        fail(f"`{word}` needs no spec: it is derived from that of {bases[str(named[0])][0]}")
    if not (new := [op for op in named if str(op) not in specs and can_have_spec(op)]):
        files = sorted({specs[str(op)] for op in named if str(op) in specs})
        fail(f"`{word}` has a spec already: {files[0]}" if files else f"`{word}` gives no tensors")
    return new


def fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(2)


def can_have_spec(op: OpOverload) -> bool:
    takes_more = any(it.is_out or "Dimname" in str(it.real_type) for it in op._schema.arguments)
    return not takes_more and all("Tensor" in str(it.type) for it in op._schema.returns)


def family_of(op: OpOverload, suites: list[Json]) -> str:
    """The one that holds the ops most like it, by their names, arguments, results and tags."""
    known = [(traits(find_op(it["name"])), it["family"]) for it in suites]
    counts = Counter(trait for own, _ in known for trait in own)

    def likeness(a: set[str], b: set[str]) -> float:
        """A trait that few ops have says more."""
        return sum(1 / math.sqrt(counts[it]) for it in a & b) / math.sqrt(1 + len(a ^ b))

    own, votes = traits(op), Counter[str]()
    scores = sorted(((likeness(own, other), family) for other, family in known), reverse=True)
    for score, family in scores[:NEIGHBOURS]:
        votes[family] += round(1e6 * score**2)
    return votes.most_common(1)[0][0]


def traits(op: OpOverload) -> set[str]:
    name, schema = twins.name_of(op).strip("_"), op._schema
    pieces = {name[at : at + 3] for at in range(len(name) - 2)}
    results = f"{[bool(it.alias_info) for it in schema.returns]}"
    return pieces | {results, *map(str, op.tags), *(f"{it.name}=" for it in schema.arguments)}


def skeleton(op: OpOverload) -> str:
    unread = [it.name for it in op._schema.arguments if any(map(str(it.real_type).count, OPAQUE))]
    lines = [f"- op: {op._schema}"]
    if unread:
        lines += ["  ignore:", f"    {', '.join(unread)}: they do not change the values"]
    lines += [
        "  rules:",
        "    # Replace this with `decompose: …`.",
        "    - reject: it has no rules yet",
    ]
    return "\n".join([*lines, "  cases:", *(f"    - {it}" for it in cases(op, unread)), ""])


def cases(op: OpOverload, unread: list[str]) -> Iterator[str]:
    """One with the arguments that it needs, and one for each option that PyTorch takes."""
    needed = [it for it in op._schema.arguments if not it.has_default_value()]
    tries = (itertools.product(*(choices(it, shape) for it in needed)) for shape in SHAPES)
    tries_of_all = itertools.chain.from_iterable(itertools.islice(it, MOST_TRIES) for it in tries)
    given = (dict(zip(needed, values, strict=True)) for values in tries_of_all)
    first = next((it for it in given if runs(op, it)), None)
    if first is None:
        print(f"warning: found no arguments that {op} takes: correct its case", file=sys.stderr)
        first = {it: choices(it, SHAPES[0])[0] for it in needed}
    yield written(first)
    for option in op._schema.arguments:
        if option not in needed and option.name not in unread:
            others = (it for it in choices(option, SHAPES[0]) if it != option.default_value)
            changed = (first | {option: value} for value in others)
            yield from itertools.islice((written(it) for it in changed if runs(op, it)), 1)


def choices(argument: Argument, shape: list[int]) -> list[Any]:
    """A tensor is the name of a maker and its arguments."""
    kind = str(argument.type)
    inner = kind.removeprefix("Optional[").removesuffix("]") if "Optional[" in kind[:9] else kind
    if "Tensor" not in inner:
        is_dtype = "ScalarType" in str(argument.real_type)
        return ([] if is_dtype else CHOICES.get(inner, [])) + [None]
    shapes = (shape, shape[-1:], shape[:1])
    makers = [("randn", *it) for it in shapes] + [("randint", 3, it) for it in shapes]
    makers.append(("randbool", *shape))
    return [[it, it] for it in makers] if inner.startswith("List") else makers


def runs(op: OpOverload, given: dict[Argument, Any]) -> bool:
    def made(value: Any) -> Any:
        if isinstance(value, tuple):
            return Makers("").make(value[0], list(value[1:]))
        return list(map(made, value)) if isinstance(value, list) else value

    try:
        with torch.no_grad():
            op(**{argument.name: made(value) for argument, value in given.items()})
    except Exception:  # PyTorch's refusals are of many types.
        return False
    return True


def written(given: dict[Argument, Any]) -> str:
    def text(value: Any) -> str:
        if isinstance(value, tuple):
            return f"{value[0]}({', '.join(map(text, value[1:]))})"
        if isinstance(value, list):
            return f"[{', '.join(map(text, value))}]"
        return "None" if value is None else json.dumps(value)

    items = list(given.items())
    by_position = list(itertools.takewhile(lambda it: is_plain_tensor(it[0]), items))
    named = (f"{argument.name} = {text(value)}" for argument, value in items[len(by_position) :])
    return ", ".join([*(text(value) for _, value in by_position), *named])


def is_plain_tensor(argument: Argument) -> bool:
    return str(argument.type) == "Tensor" and not argument.kwarg_only


if __name__ == "__main__":
    main()
