"""One exception for each of the compiler's exit statuses."""

from qnnspec._results import Problem


class Error(Exception):
    """The base of the package's exceptions. Its text is the compiler's message."""

    def __init__(self, message: str, problems: tuple[Problem, ...] = ()) -> None:
        super().__init__(message)
        self.problems = problems


class UnsupportedError(Error):
    """The model cannot run on this target."""


class InputError(Error, ValueError):
    """An option, a file or a sample is wrong, or an output cannot be written."""


class SdkError(Error):
    """Qualcomm's library is missing or failed."""
