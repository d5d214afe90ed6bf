"""Compiles a causal language model of transformers for ExecuTorch's TextLLMRunner."""

import argparse
import sys
from pathlib import Path

from qnnspec._errors import Error, InputError, SdkError
from qnnspec.llm import export, generate

_STATUS = {InputError: 2, SdkError: 3}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m qnnspec.llm", description=__doc__)
    parser.add_argument("model", help="a name on the Hugging Face Hub, or a folder")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.pte")
    parser.add_argument("--soc", required=True)
    parser.add_argument("--precision", default="w8a16", help="default: %(default)s")
    parser.add_argument("--max-seq-len", type=int, default=128, help="default: %(default)s")
    parser.add_argument("--calibration", type=Path, nargs="+", metavar="FILE", help="your own text")
    parser.add_argument("--effort", choices=["quick", "full"])
    parser.add_argument("--block-size", type=int)
    for flag in ("--tokenizer", "--mixed-precision", "--sdk", "--sdk-root", "--executorch"):
        parser.add_argument(flag)
    parser.add_argument("--no-verify", action="store_true")
    parser.add_argument("--prompt", help="print what follows it, from the emulator")
    parser.add_argument("--tokens", type=int, default=8, help="how many; default: %(default)s")
    options = vars(parser.parse_args())
    prompt, tokens = options.pop("prompt"), options.pop("tokens")
    try:
        result = export(**options)
        print(f"{result.output}: {result.output.stat().st_size / 1e6:.1f} MB", flush=True)
        if prompt is not None:
            print(prompt + "".join(generate(result, [prompt], tokens)[0]))
    except Error as error:
        print(error, file=sys.stderr)
        return _STATUS.get(type(error), 1)
    return 0


if __name__ == "__main__":
    sys.exit(main())
