"""The compiler's JSON documents, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, Self

Json = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class _Document:
    @classmethod
    def _of(cls, document: Json, **parsed: Any) -> Self:
        """Leaves out the keys that a later compiler adds."""
        return cls(**{field.name: document.get(field.name) for field in fields(cls)} | parsed)

    @classmethod
    def _each_of(cls, documents: list[Json]) -> tuple[Self, ...]:
        return tuple(map(cls._of, documents))


@dataclass(frozen=True, kw_only=True)
class Problem(_Document):
    """A reason to refuse a model or a target, or a warning about one."""

    severity: Literal["error", "warning"]
    message: str
    node: str | None
    op: str | None
    source: str | None
    """The line of Python that made the node."""
    spec: str | None
    rule: int | None
    fix: str | None
    input: str | None = None
    """The name of the model's input that it is about."""
    output: int | None = None
    """The position of the model's output that it is about."""

    def __str__(self) -> str:
        node = f"node `{self.node}` ({self.op}): " if self.node else ""
        source = f"\n  at {self.source}" if self.source else ""
        fix = f"\n  help: {self.fix}" if self.fix else ""
        return f"{self.severity}: {node}{self.message}{source}{fix}"


@dataclass(frozen=True, kw_only=True)
class CheckResult(_Document):
    """True if the model runs on the target."""

    ok: bool
    problems: tuple[Problem, ...]

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*map(str, self.problems), "ok" if self.ok else "refused"])


@dataclass(frozen=True, kw_only=True)
class Seconds(_Document):
    total: float
    vendor: float
    """The part of `total` that Qualcomm's library took."""


@dataclass(frozen=True, kw_only=True)
class Repair(_Document):
    """A node that was put in an equivalent form, because Qualcomm's library went wrong on it."""

    node: str | None
    op: str | None
    qnn_op: str
    rule: str
    """The name of the form."""
    spec: str
    symptom: str


@dataclass(frozen=True, kw_only=True)
class Verification(_Document):
    """Both figures are those of the worst output, against f32."""

    sqnr_db: float
    simulated_sqnr_db: float
    samples: int
    repairs: tuple[Repair, ...]


@dataclass(frozen=True, kw_only=True)
class Needs(_Document):
    """What an app must have to load a file."""

    qnn: str
    """The oldest QNN."""
    executorch: tuple[str, ...] | None
    """The known releases that read the file. None for a bare context binary."""
    prebuilt: tuple[str, ...] | None
    """Those of them whose prebuilt packages come with a QNN that is new enough."""

    @classmethod
    def _parse(cls, document: Json) -> Self:
        lists = (key for key in ("executorch", "prebuilt") if document[key] is not None)
        return cls._of(document, **{key: tuple(document[key]) for key in lists})


@dataclass(frozen=True, kw_only=True)
class Latency(_Document):
    """Of one inference, after a warm-up."""

    median_ms: float
    fastest_ms: float
    runs: int
    is_burst: bool
    """Whether the HTP granted its highest clocks."""


@dataclass(frozen=True, kw_only=True)
class OnDevice(_Document):
    address: str
    is_emulator: bool
    """Such a device is an x86-64 machine, whose latency says nothing of an HTP."""
    latency: Latency

    @classmethod
    def _parse(cls, document: Json | None) -> Self | None:
        return cls._of(document, latency=Latency._of(document["latency"])) if document else None


@dataclass(frozen=True, kw_only=True)
class Override(_Document):
    """A precision of its own for one node."""

    node: str
    precision: str


@dataclass(frozen=True, kw_only=True)
class Candidate(_Document):
    """A choice of precisions, as a search measured it."""

    name: str
    """As in `w8a16`, or `w8a8+w8a16` for a mix."""
    sqnr_db: float
    """Of the worst output, in simulation, on calibration samples that were held out."""
    error_db: float
    """The standard error of that figure."""
    size_bytes: int | None
    cycles: int | None
    estimated_on: str | None


@dataclass(frozen=True, kw_only=True)
class Search(_Document):
    """The cheapest precisions that were found for an SQNR, beside the uniform ones."""

    target_db: float
    samples: int
    chosen: Candidate | None
    uniform: tuple[Candidate, ...]
    overrides: tuple[Override, ...]
    file: Path | None
    """It holds the overrides, for `mixed_precision`."""

    @classmethod
    def _parse(cls, document: Json | None) -> Self | None:
        if document is None:
            return None
        return cls._of(
            document,
            chosen=document["chosen"] and Candidate._of(document["chosen"]),
            uniform=Candidate._each_of(document["uniform"]),
            overrides=Override._each_of(document["overrides"]),
            file=document["file"] and Path(document["file"]),
        )


@dataclass(frozen=True, kw_only=True)
class TunedForm(_Document):
    """An equivalent form that was kept, for all nodes of one kind."""

    form: str
    nodes: tuple[str, ...]
    cycles: int
    """Of the whole model, with this form and those before it."""


@dataclass(frozen=True, kw_only=True)
class Tuned(_Document):
    trials: int
    estimated_on: str
    cycles_before: int
    cycles: int
    forms: tuple[TunedForm, ...]

    @classmethod
    def _parse(cls, document: Json | None) -> Self | None:
        if document is None:
            return None
        forms = (TunedForm._of(it, nodes=tuple(it["nodes"])) for it in document["forms"])
        return cls._of(document, forms=tuple(forms))


@dataclass(frozen=True, kw_only=True)
class CompiledMethod(_Document):
    name: str
    inputs: "tuple[TensorInfo, ...]"
    outputs: "tuple[TensorInfo, ...]"
    state: "tuple[TensorInfo, ...]"
    nodes: int
    parts: int
    """How many contexts it was split into."""
    cycles: int | None
    estimated_on: str | None
    verification: Verification | None
    device: OnDevice | None
    tuning: Tuned | None = None


@dataclass(frozen=True, kw_only=True)
class CompileResult(_Document):
    """The figures of a method are those of the first."""

    output: Path
    sdk: str
    """The version that the library reports."""
    sdk_root: Path | None = None
    needs: Needs | None = None
    inputs: "tuple[TensorInfo, ...]" = ()
    """As the file has them, with their encodings if they are codes."""
    outputs: "tuple[TensorInfo, ...]" = ()
    state: "tuple[TensorInfo, ...]" = ()
    methods: tuple[CompiledMethod, ...] = ()
    shares_weights: bool = False
    nodes: int
    cycles: int | None
    """The vendor's estimate for one inference."""
    estimated_on: str | None = None
    """The SoC whose estimate that is: the target, or the nearest that has one."""
    seconds: Seconds
    verification: Verification | None = None
    """None if the binary was not verified."""
    device: OnDevice | None = None
    tuning: Tuned | None = None
    search: Search | None = None
    problems: tuple[Problem, ...]


@dataclass(frozen=True, kw_only=True)
class TensorInfo(_Document):
    """An input or an output. None is what the file does not say."""

    name: str | None
    dtype: str | None
    shape: tuple[int, ...] | None
    scale: float | None
    zero_point: int | None

    @classmethod
    def _of(cls, document: Json, **parsed: Any) -> Self:
        shape = document["shape"]
        return super()._of(document, shape=None if shape is None else tuple(shape))


@dataclass(frozen=True, kw_only=True)
class Method(_Document):
    name: str
    inputs: tuple[TensorInfo, ...]
    outputs: tuple[TensorInfo, ...]
    partitions: int
    """How many graphs it runs on the HTP."""
    other_steps: int
    state: tuple[TensorInfo, ...] = ()

    @classmethod
    def _of(cls, document: Json, **parsed: Any) -> Self:
        ends = {key: TensorInfo._each_of(document[key]) for key in ("inputs", "outputs", "state")}
        return super()._of(document, **ends)


@dataclass(frozen=True, kw_only=True)
class InspectResult(_Document):
    """What a file was built for. True if it fits the target that was asked about."""

    ok: bool
    soc: str | None
    soc_model: int | None
    htp_arch: str | None
    vtcm_mb: int | None
    fp16: bool | None
    sdk: str | None
    methods: tuple[Method, ...]
    problems: tuple[Problem, ...]

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True, kw_only=True)
class Verdict(_Document):
    """What one check of a spec found."""

    suite: str
    case: int | None
    """Counted from 0. None for a check of the whole spec."""
    check: str
    passed: bool
    detail: str


@dataclass(frozen=True, kw_only=True)
class TryResult:
    """True if every check passed, and no snapshot is left to review."""

    ok: bool
    verdicts: tuple[Verdict, ...]
    pending_snapshots: tuple[Path, ...]

    def __bool__(self) -> bool:
        return self.ok
