"""Tensor files. NumPy and PyTorch are imported only once a caller has brought their tensors."""

import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qnnspec._errors import InputError

_SUFFIXES = (".safetensors", ".npz", ".npy")


def is_tensor(value: object) -> bool:
    """True of PyTorch's tensors and NumPy's arrays and scalars."""
    return hasattr(value, "__array__") and hasattr(value, "dtype")


def is_from_torch(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def write_npz(path: Path, tensors: Mapping[str, Any]) -> None:
    from numpy.lib.format import write_array

    # `numpy.savez` would take a tensor called `file` for its own argument.
    with zipfile.ZipFile(path, "w") as archive:
        for name, tensor in tensors.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                write_array(entry, _as_array(tensor), allow_pickle=False)


def _as_array(tensor: Any) -> Any:
    import numpy

    if is_from_torch(tensor):
        # NumPy lacks this dtype. The compiler converts any float to the one that the model takes.
        is_bf16 = tensor.dtype == sys.modules["torch"].bfloat16
        tensor = (tensor.float() if is_bf16 else tensor).numpy(force=True)
    return numpy.asarray(tensor, order="C")


def read(path: Path) -> Any:
    """The tensors by name, or the one array of a `.npy`."""
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"{path}: a tensor file's name must end in one of {', '.join(_SUFFIXES)}")
    if suffix == ".safetensors":
        from safetensors import SafetensorError
        from safetensors.torch import load

        try:
            return load(path.read_bytes())
        except (OSError, SafetensorError) as cause:
            raise InputError(f"{path}: cannot be read: {cause}") from cause

    import numpy

    try:
        with path.open("rb") as file:
            contents = numpy.load(file, allow_pickle=False)
            return contents if is_tensor(contents) else dict(contents)
    except (OSError, EOFError, ValueError, zipfile.BadZipFile) as cause:
        raise InputError(f"{path}: cannot be read: {cause}") from cause


def files_at(path: Path) -> list[Path]:
    """A file, or the tensor files of a folder in the order of their names."""
    if not path.is_dir():
        return [path]
    files = sorted(it for it in path.glob("[!.]*") if it.suffix.lower() in _SUFFIXES)
    if not files:
        raise InputError(f"{path} holds no tensor file")
    return files


def files_of(paths: list[Path]) -> list[Path]:
    return [file for path in paths for file in files_at(path)]
