"""The files through which one command gets its model and samples."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING, Self, TypeAlias

from qnnspec import _tensors
from qnnspec._errors import InputError
from qnnspec._signature import Sample, Signature, StrPath, is_path

if TYPE_CHECKING:
    from torch.export import ExportedProgram

Model: TypeAlias = "ExportedProgram | StrPath"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="qnnspec-") as folder:
        yield Path(folder).absolute()


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """A file that replaces `path` if the block succeeds. Its folder is tried before the block."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    try:
        folder = TemporaryDirectory(prefix=".qnnspec-", dir=path.parent)
    except OSError as cause:
        raise InputError(f"cannot write {path}: {cause.strerror}") from cause
    with folder:
        staged = Path(folder.name, path.name)
        yield staged
        staged.replace(path)


class Workspace:
    def __init__(self, model: Model, folder: Path) -> None:
        self.folder = folder
        self.program: ExportedProgram | None = None
        if is_path(model):
            self.model = Path(model).absolute()
        else:
            self.model = folder / "model.pt2"
            self.program = _save(model, self.model)

    @classmethod
    @contextmanager
    def of(cls, model: Model) -> Iterator[Self]:
        with scratch_folder() as folder:
            yield cls(model, folder)

    @cached_property
    def signature(self) -> Signature:
        return Signature.of_program(self.program) if self.program else Signature.of_file(self.model)

    def write_samples(self, given: Sample | Iterable[Sample] | None) -> list[Path]:
        """Files and folders, in order. Samples that are all in memory become one folder."""
        if given is None:
            return []
        if is_path(given):
            return [Path(given)]
        folder, paths = Path(mkdtemp(dir=self.folder)), []
        for count, sample in enumerate(self.signature.samples(given), 1):
            if isinstance(sample, Path):
                paths.append(sample)
            else:
                paths.append(folder / f"sample_{count:06}.npz")
                _tensors.write_npz(paths[-1], sample)
        return [folder] if paths and all(path.parent == folder for path in paths) else paths


def _save(model: object, path: Path) -> "ExportedProgram":
    import torch

    if not isinstance(model, torch.export.ExportedProgram):
        raise TypeError(
            "the model must be what torch.export.export returns, or the path of a .pt2 file, "
            f"but is of type {type(model).__name__}"
        )
    torch.export.save(model, path)
    return model
