"""python -m opinfo FOLDER < OPS.json

Writes FOLDER/<op>.safetensors for each op of `qnnspec ops --json`.
"""

import argparse
import json
import sys
import warnings
from pathlib import Path

import torch

from bless.model import find_op
from opinfo.calls import collect
from opinfo.samples import record


def is_pytorchs(op: str) -> bool:
    try:
        find_op(op)
    except AttributeError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")

    specs = {row["op"]: row["spec"] for row in json.load(sys.stdin)}
    # The others are ops on the parts of complex tensors, or those of other packages.
    specs = {op: spec for op, spec in specs.items() if is_pytorchs(op)}
    # Autograd would take composite ops apart before we see them, and `torch.export` does not.
    with torch.inference_mode():
        for op, calls in collect(specs).items():
            (folder / f"{op}.safetensors").write_bytes(record(calls).to_bytes())


if __name__ == "__main__":
    main()
