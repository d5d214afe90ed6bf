"""`qnnspec debug` as a function, with PyTorch's own values as the reference."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from qnnspec import _tensors
from qnnspec._methods import Shapes, shape_flags
from qnnspec._process import call
from qnnspec._results import Override, Problem, Search, _Document
from qnnspec._signature import Sample, StrPath
from qnnspec._socs import Soc
from qnnspec._workspace import Model, Workspace


@dataclass(frozen=True, kw_only=True)
class Divergence(_Document):
    node: str
    op: str
    cause: str
    explanation: str
    advice: str | None


@dataclass(frozen=True, kw_only=True)
class Output(_Document):
    """How far an output on the HTP is from the reference."""

    name: str
    sqnr_db: float | None
    cosine: float | None
    mse: float | None
    max_error: float | None


@dataclass(frozen=True, kw_only=True)
class Layer(_Document):
    """How far a node's result is from the reference. A fused layer has no figures.

    A `local_` figure leaves out the error that the node's operands bring with them.
    """

    node: str
    op: str
    module: str | None
    source: str | None
    spec: str | None
    rule: int | None
    precision: str | None
    fused: bool
    diverged: bool
    cause: str | None
    sqnr_db: float | None
    local_sqnr_db: float | None
    cosine: float | None
    local_cosine: float | None
    mse: float | None
    local_mse: float | None
    max_error: float | None
    local_max_error: float | None


@dataclass(frozen=True, kw_only=True)
class DebugResult(_Document):
    """True if no layer diverges."""

    ok: bool
    metric: str
    threshold: float
    samples: int
    first_divergence: Divergence | None
    outputs: tuple[Output, ...]
    layers: tuple[Layer, ...]
    suggested_overrides: tuple[Override, ...]
    suggestion: Search | None = None
    """What a suggestion for rounding noise gains and costs."""
    search: Search | None = None
    problems: tuple[Problem, ...]

    def __bool__(self) -> bool:
        return self.ok


def debug(
    model: Model,
    inputs: Sample | Iterable[Sample],
    *,
    shape: Shapes | None = None,
    soc: Soc | StrPath | None = None,
    sdk: str | None = None,
    sdk_root: StrPath | None = None,
    device: str | None = None,
    precision: str | None = None,
    calibration: Iterable[Sample] | StrPath | None = None,
    range_method: str | None = None,
    effort: Literal["quick", "full"] | None = None,
    block_size: int | None = None,
    quantized_io: bool = False,
    encodings: StrPath | None = None,
    mixed_precision: StrPath | None = None,
    target_db: float | None = None,
    save_mixed_precision: StrPath | None = None,
    extra_specs: StrPath | None = None,
    metric: str | None = None,
    threshold: float | None = None,
    output: StrPath | None = None,
    dump: bool = False,
) -> DebugResult:
    """Checks each layer on the emulator against PyTorch. A divergence is no exception.

    For the path of a model, the reference is the compiler's own, since loading a `.pt2` into
    PyTorch would run its pickles. `output` is a folder for the report.
    """
    with Workspace.of(model) as files:
        # A generator may be given for both, and can be read only once.
        samples = _tensors.files_of(files.write_samples(inputs))
        reply = call(
            "debug",
            files.model,
            json=True,
            input=samples,
            shape=shape_flags(shape),
            reference=_record_references(files, samples),
            soc=soc,
            sdk=sdk,
            sdk_root=sdk_root,
            device=device,
            precision=precision,
            calibration=samples if calibration is inputs else files.write_samples(calibration),
            range_method=range_method,
            effort=effort,
            block_size=block_size,
            quantized_io=quantized_io,
            encodings=encodings,
            mixed_precision=mixed_precision,
            target_db=target_db,
            save_mixed_precision=save_mixed_precision,
            extra_specs=extra_specs,
            metric=metric,
            threshold=threshold,
            output=output,
            dump=dump,
        )
    if not reply.is_answer or any(it.severity == "error" for it in reply.problems):
        raise reply.error()
    document = reply.document
    first = document["first_divergence"]
    return DebugResult._of(
        document,
        first_divergence=first and Divergence._of(first),
        outputs=Output._each_of(document["outputs"]),
        layers=Layer._each_of(document["layers"]),
        suggested_overrides=Override._each_of(document["suggested_overrides"]),
        search=Search._parse(document["search"]),
        suggestion=Search._parse(document["suggestion"]),
        problems=reply.problems,
    )


def _record_references(files: Workspace, samples: list[Path]) -> list[Path]:
    if files.program is None:
        return []
    from safetensors.torch import save_file

    from qnnspec._eager import intermediates

    references = [files.folder / f"reference_{at}.safetensors" for at in range(len(samples))]
    calls = intermediates(files.program, files.signature.loaded_samples(samples))
    for values, path in zip(calls, references, strict=True):
        save_file(values, path)
    return references
