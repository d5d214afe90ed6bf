"""`qnnspec profile` as a function."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from qnnspec._methods import Shapes, shape_flags
from qnnspec._process import call
from qnnspec._results import OnDevice, Problem, Tuned, _Document
from qnnspec._signature import Sample, StrPath
from qnnspec._socs import Soc
from qnnspec._workspace import Model, Workspace


@dataclass(frozen=True, kw_only=True)
class _Cost(_Document):
    cycles: int
    unit: str | None
    """The one with most of those cycles: `matrix`, `vector`, `dma` or `scalar`."""
    cycles_by_unit: Mapping[str, int]
    read_bytes: int
    written_bytes: int
    spilled_bytes: int
    peak_vtcm_bytes: int


@dataclass(frozen=True, kw_only=True)
class LayerCost(_Cost):
    node: str
    op: str
    module: str | None
    source: str | None
    """The line of Python that made the node."""


@dataclass(frozen=True, kw_only=True)
class ModuleCost(_Cost):
    """It includes the modules inside it."""

    module: str
    layers: int


@dataclass(frozen=True, kw_only=True)
class ProfileResult(_Cost):
    """The cycles of its layers add up to its own. The costliest come first."""

    soc: str
    estimated_on: str
    precision: str
    estimated_ms: float
    busy_cycles: Mapping[str, int]
    vtcm_bytes: int
    layers: tuple[LayerCost, ...]
    modules: tuple[ModuleCost, ...]
    device: OnDevice | None
    tuning: Tuned | None
    problems: tuple[Problem, ...]


def profile(
    model: Model,
    *,
    output: StrPath | None = None,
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
    save_encodings: StrPath | None = None,
    mixed_precision: StrPath | None = None,
    tune: bool = False,
    tune_trials: int | None = None,
    save_tuning: StrPath | None = None,
    tuning: StrPath | None = None,
    extra_specs: StrPath | None = None,
    no_verify: bool = False,
    no_workarounds: bool = False,
) -> ProfileResult:
    """Where the cycles of one inference go. `output` is a folder for the page and the trace."""
    with Workspace.of(model) as files:
        reply = call(
            "profile",
            files.model,
            json=True,
            output=output,
            shape=shape_flags(shape),
            soc=soc,
            sdk=sdk,
            sdk_root=sdk_root,
            device=device,
            precision=precision,
            calibration=files.write_samples(calibration),
            range_method=range_method,
            effort=effort,
            block_size=block_size,
            quantized_io=quantized_io,
            encodings=encodings,
            save_encodings=save_encodings,
            mixed_precision=mixed_precision,
            tune=tune,
            tune_trials=tune_trials,
            save_tuning=save_tuning,
            tuning=tuning,
            extra_specs=extra_specs,
            no_verify=no_verify,
            no_workarounds=no_workarounds,
        )
    reply.require_done()
    document = reply.document
    return ProfileResult._of(
        document,
        layers=LayerCost._each_of(document["layers"]),
        modules=ModuleCost._each_of(document["modules"]),
        device=OnDevice._parse(document["device"]),
        tuning=Tuned._parse(document["tuning"]),
        problems=reply.problems,
    )
