"""Finds the `qnnspec` program and runs it."""

import json
import logging
import os
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from qnnspec._errors import Error, InputError, SdkError, UnsupportedError
from qnnspec._results import Json, Problem

logger = logging.getLogger("qnnspec")

_DONE, _NO, _BAD_INPUT, _SDK = range(4)
_ERRORS = {_NO: UnsupportedError, _BAD_INPUT: InputError, _SDK: SdkError}


def find_binary() -> Path:
    """The program that was installed with this package, unless `QNNSPEC_BINARY` names another.

    The PATH is not searched, because it may lead to another version.
    """
    if chosen := os.environ.get("QNNSPEC_BINARY"):
        return Path(chosen).absolute()
    packages = Path(__file__).absolute().parent.parent
    folders = [
        packages / "bin",  # pip install --target
        packages.parent.parent.parent / "bin",  # PREFIX/lib/python3.N/site-packages
        Path(sysconfig.get_path("scripts")),  # an editable install
    ]
    for folder in folders:
        if (folder / "qnnspec").is_file():
            return folder / "qnnspec"
    raise Error(
        f"the qnnspec program is in none of {', '.join(map(str, folders))}; "
        "install the package again, or set QNNSPEC_BINARY"
    )


@dataclass(frozen=True)
class Reply:
    status: int
    document: Json
    diagnostics: str

    @property
    def problems(self) -> tuple[Problem, ...]:
        return Problem._each_of(self.document.get("problems", []))

    @property
    def is_done(self) -> bool:
        return self.status == _DONE

    @property
    def is_answer(self) -> bool:
        """Whether the command came to a verdict, which may be no."""
        return self.status in (_DONE, _NO)

    def require_done(self) -> None:
        """Also logs the warnings."""
        if not self.is_done:
            raise self.error()
        if self.diagnostics:
            logger.warning("%s", self.diagnostics)

    def error(self) -> Error:
        message = self.diagnostics or "\n".join(map(str, self.problems))
        if kind := _ERRORS.get(self.status):
            return kind(message, self.problems)
        return Error(f"qnnspec ended with status {self.status}\n{message}".rstrip())


def call(command: str, /, *operands: Path | str, **options: object) -> Reply:
    """Each option is a flag: absent if it is None or False, and repeated if it is a list.

    An interrupt kills the program, and its worker then ends by itself.
    """
    binary = find_binary()
    arguments = [str(binary), command, *map(str, operands)]
    for name, value in options.items():
        arguments += _flags(f"--{name.replace('_', '-')}", value)
    try:
        done = subprocess.run(
            arguments,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={"QNNSPEC_PYTHON": sys.executable, **os.environ, "NO_COLOR": "1"},
            check=False,
        )
    except OSError as cause:
        raise Error(f"cannot run {binary}: {cause.strerror}") from cause
    has_document = options.get("json") and done.stdout and done.returncode in (_DONE, *_ERRORS)
    document = json.loads(done.stdout) if has_document else {}
    return Reply(done.returncode, document, done.stderr.strip())


def _flags(flag: str, value: object) -> list[str]:
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    values = value if isinstance(value, list) else [value]
    # After `=`, a value that starts with a dash is not taken for a flag.
    return [f"{flag}={os.fspath(it) if isinstance(it, os.PathLike) else it}" for it in values]
