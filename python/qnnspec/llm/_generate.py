"""Runs a language model's file in ExecuTorch's own runner, on the emulator."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from qnnspec._errors import InputError, SdkError
from qnnspec._results import CompileResult
from qnnspec._workspace import scratch_folder

# The runtime finds the SDK by paths that are read as its process starts, so it gets one of its own.
_RUNNER = Path(__file__).with_name("_runner.py")


def generate(compiled: CompileResult, prompts: Sequence[str], tokens: int = 8) -> list[list[str]]:
    """The greedy tokens that follow each prompt. The emulator takes seconds for each token."""
    if isinstance(prompts, str):
        raise TypeError("`prompts` must be a list of strings")
    tokenizer = tokenizer_of(compiled.output)
    if not tokenizer.exists():
        raise InputError(f"{tokenizer} is missing, since the model came with no tokenizer")
    root = str(compiled.sdk_root)
    paths = {"QNN_SDK_ROOT": root, "LD_LIBRARY_PATH": f"{root}/lib/x86_64-linux-clang"}
    with scratch_folder() as folder:
        answers = folder / "answers.json"
        arguments = [compiled.output, tokenizer, answers, str(tokens), *prompts]
        command = [sys.executable, "-P", str(_RUNNER), *map(str, arguments)]
        done = subprocess.run(command, env=os.environ | paths, capture_output=True, check=False)
        if not answers.exists():
            raise SdkError(f"ExecuTorch's runner failed:\n{done.stderr.decode(errors='replace')}")
        return list(json.loads(answers.read_bytes()))


def tokenizer_of(pte: Path) -> Path:
    return pte.with_suffix(".tokenizer.json")
