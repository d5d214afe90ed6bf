"""`qnnspec eval` as a function, with a metric of the user's own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, Self

from qnnspec import _tensors
from qnnspec._errors import InputError
from qnnspec._methods import Shapes, shape_flags
from qnnspec._process import call
from qnnspec._results import Json, OnDevice, Problem, Search, _Document
from qnnspec._signature import Sample, StrPath
from qnnspec._socs import Soc
from qnnspec._workspace import Model, Workspace

Metric = Callable[[tuple[Any, ...], int], float]


@dataclass(frozen=True, kw_only=True)
class SampleScore(_Document):
    index: int
    """Its position among the samples, from 0."""
    sqnr_db: float


@dataclass(frozen=True, kw_only=True)
class OutputScore(_Document):
    """How far an output is from f32, over all samples."""

    name: str
    sqnr_db: float
    top1_agreement: float | None
    """The share of rows whose largest element is where f32 has it, from 0 to 1."""
    worst_samples: tuple[SampleScore, ...]

    @classmethod
    def _of(cls, document: Json, **parsed: Any) -> Self:
        return super()._of(document, worst_samples=SampleScore._each_of(document["worst_samples"]))


@dataclass(frozen=True, kw_only=True)
class MetricScore:
    """The mean of your own metric over the samples, and its value for each."""

    f32: float
    quantized: float
    f32_values: tuple[float, ...]
    quantized_values: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class EvalResult(_Document):
    samples: int
    outputs: tuple[OutputScore, ...]
    metric: MetricScore | None
    size_bytes: int | None
    """Of the context binary. None without a SoC or an SDK."""
    cycles: int | None
    estimated_on: str | None
    device: OnDevice | None
    search: Search | None
    problems: tuple[Problem, ...]


def eval(
    model: Model,
    inputs: Sample | Iterable[Sample],
    *,
    shape: Shapes | None = None,
    metric: Metric | None = None,
    backend: Literal["cpu", "htp"] | None = None,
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
    save_encodings: StrPath | None = None,
    mixed_precision: StrPath | None = None,
    target_db: float | None = None,
    save_mixed_precision: StrPath | None = None,
    extra_specs: StrPath | None = None,
    save_outputs: StrPath | None = None,
    save_as: Literal["safetensors", "npz"] | None = None,
    no_verify: bool = False,
    no_estimate: bool = False,
    no_workarounds: bool = False,
    tuning: StrPath | None = None,
) -> EvalResult:
    """Scores the model against f32 on all of `inputs`, in simulation unless told otherwise.

    `metric(outputs, index)` gives a number for the flattened outputs of the sample at `index`. It
    is called for f32 and for the quantized model. The outputs are PyTorch's tensors if the model
    is an `ExportedProgram`, and otherwise NumPy's.
    """
    if metric is not None and not callable(metric):
        raise InputError(f"`metric` must be a function of outputs and an index, but is {metric!r}")
    with Workspace.of(model) as files:
        if metric is not None and save_outputs is None:
            save_outputs = files.folder / "outputs"
        if metric is not None and save_as is None:
            save_as = "safetensors" if files.program else "npz"
        # A generator may be given for both, and can be read only once.
        samples = files.write_samples(inputs)
        reply = call(
            "eval",
            files.model,
            json=True,
            shape=shape_flags(shape),
            input=samples,
            backend=backend,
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
            save_encodings=save_encodings,
            mixed_precision=mixed_precision,
            target_db=target_db,
            save_mixed_precision=save_mixed_precision,
            extra_specs=extra_specs,
            save_outputs=save_outputs,
            save_as=save_as,
            no_verify=no_verify,
            no_estimate=no_estimate,
            no_workarounds=no_workarounds,
            tuning=tuning,
        )
        reply.require_done()
        document, score = reply.document, None
        if metric is not None and save_outputs is not None:
            score = _score(metric, Path(save_outputs), f".{save_as}", document["samples"])
    return EvalResult._of(
        document,
        outputs=OutputScore._each_of(document["outputs"]),
        metric=score,
        device=OnDevice._parse(document["device"]),
        search=Search._parse(document["search"]),
        problems=reply.problems,
    )


def _score(metric: Metric, folder: Path, suffix: str, samples: int) -> MetricScore:
    def value(side: str, index: int) -> float:
        named = _tensors.read(folder / f"{side}_{index}{suffix}")
        return float(metric(tuple(named[f"output_{at}"] for at in range(len(named))), index))

    exact, actual = (tuple(value(side, at) for at in range(samples)) for side in ("f32", "actual"))
    return MetricScore(
        f32=fmean(exact), quantized=fmean(actual), f32_values=exact, quantized_values=actual
    )
