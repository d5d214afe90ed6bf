"""The commands as functions. Each keyword is the command's flag of that name."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from qnnspec import _tensors
from qnnspec._errors import InputError
from qnnspec._methods import Methods, Shapes, constant_flags, shape_flags
from qnnspec._process import call
from qnnspec._results import (
    CheckResult,
    CompiledMethod,
    CompileResult,
    InspectResult,
    Json,
    Method,
    Needs,
    OnDevice,
    Repair,
    Search,
    Seconds,
    TensorInfo,
    TryResult,
    Tuned,
    Verdict,
    Verification,
)
from qnnspec._signature import Sample, Signature, StrPath, is_path
from qnnspec._socs import Soc
from qnnspec._workspace import Model, Workspace


def check(
    model: "Model | None" = None,
    *,
    shape: Shapes | None = None,
    soc: Soc | StrPath | None = None,
    sdk: str | None = None,
    executorch: str | None = None,
    precision: str | None = None,
    mixed_precision: StrPath | None = None,
    extra_specs: StrPath | None = None,
) -> CheckResult:
    """Says whether `model` runs on a target, and if not, why. Needs no SDK.

    Without a model, only the target is checked. A refusal is a result here, not an exception.
    """
    options = {"soc": soc, "sdk": sdk, "precision": precision, "mixed_precision": mixed_precision}
    options |= {"executorch": _release(executorch), "extra_specs": extra_specs}
    if model is None:
        reply = call("check", json=True, **options)
    else:
        with Workspace.of(model) as files:
            reply = call("check", files.model, json=True, shape=shape_flags(shape), **options)
    if not reply.is_answer:
        raise reply.error()
    return CheckResult._of(reply.document, problems=reply.problems)


def compile(
    model: "Model | Mapping[str, Model]",
    output: StrPath,
    *,
    shape: Shapes | None = None,
    soc: Soc | StrPath | None = None,
    sdk: str | None = None,
    sdk_root: StrPath | None = None,
    device: str | None = None,
    executorch: str | None = None,
    performance_mode: str | None = None,
    shared_buffers: bool = False,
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
    input: Iterable[Sample] | StrPath | None = None,
    no_verify: bool = False,
    verify_budget: int | None = None,
    no_estimate: bool = False,
    no_workarounds: bool = False,
    save_reproducers: StrPath | None = None,
    no_share_weights: bool = False,
    no_split: bool = False,
    constant: Mapping[str, int | Sequence[int]] | None = None,
    fit_on: "Model | None" = None,
    tune: bool = False,
    tune_trials: int | None = None,
    save_tuning: StrPath | None = None,
    tuning: StrPath | None = None,
) -> CompileResult:
    """Writes the whole model as an ExecuTorch program (`.pte`) or a context binary (`.bin`).

    The binary is first verified on the emulator or on `device`, on the samples of `input` if
    there are any. With a device, `soc` defaults to its own.

    A dict of models gives a method for each. Samples can then be a dict by method too.
    """
    with Methods.of(model, fit_on) as files:
        # A generator may be given for both, and can be read only once.
        samples = files.write_samples(calibration)
        reply = call(
            "compile",
            *files.operands,
            json=True,
            shape=shape_flags(shape),
            no_share_weights=no_share_weights,
            no_split=no_split,
            constant=constant_flags(constant),
            fit_on=files.stand_in,
            tune=tune,
            tune_trials=tune_trials,
            save_tuning=save_tuning,
            tuning=tuning,
            output=output,
            soc=soc,
            sdk=sdk,
            sdk_root=sdk_root,
            device=device,
            executorch=_release(executorch),
            performance_mode=performance_mode,
            shared_buffers=shared_buffers,
            precision=precision,
            calibration=samples,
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
            input=samples if input is calibration else files.write_samples(input),
            no_verify=no_verify,
            verify_budget=verify_budget,
            no_estimate=no_estimate,
            no_workarounds=no_workarounds,
            save_reproducers=save_reproducers,
        )
    reply.require_done()
    document = reply.document
    methods = (CompiledMethod._of(it, **_figures(it)) for it in document["methods"])
    return CompileResult._of(
        document,
        **_figures(document),
        output=Path(output),
        sdk_root=Path(document["sdk_root"]),
        needs=Needs._parse(document["needs"]),
        methods=tuple(methods),
        seconds=Seconds._of(document["seconds"]),
        search=Search._parse(document["search"]),
        problems=reply.problems,
    )


def _figures(method: Json) -> dict[str, Any]:
    found = method["verification"]
    return {
        **{key: TensorInfo._each_of(method[key]) for key in ("inputs", "outputs", "state")},
        "verification": found
        and Verification._of(found, repairs=Repair._each_of(found["repairs"])),
        "device": OnDevice._parse(method["device"]),
        "tuning": Tuned._parse(method["tuning"]),
    }


def run(
    model: Model,
    inputs: Sample | Iterable[Sample],
    *,
    shape: Shapes | None = None,
    method: str | None = None,
    backend: Literal["htp", "cpu"] = "htp",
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
    simulate: bool = False,
    no_verify: bool = False,
    no_workarounds: bool = False,
    save_reproducers: StrPath | None = None,
) -> tuple[Any, ...]:
    """The model's outputs for one sample, flattened, from the HTP or the CPU reference.

    Several samples are successive calls, and give such a tuple for each. The model may also be
    the path of a compiled file.
    They are PyTorch's tensors if the model or an input is PyTorch's, and otherwise NumPy's.
    """
    with Workspace.of(model) as files:
        if files.model.suffix.lower() in (".pte", ".bin"):
            methods = inspect(files.model, sdk_root=sdk_root).methods
            files.signature = Signature.of_methods(methods, method)
        is_one = is_path(inputs) or isinstance(inputs, tuple) or files.signature.is_one(inputs)
        is_one &= not (is_path(inputs) and Path(inputs).is_dir())
        if is_one:
            samples = [inputs if is_path(inputs) else files.signature.bind(inputs)]
        else:
            samples = list(files.signature.samples(inputs))
        tensors = (it for own in samples if isinstance(own, dict) for it in own.values())
        for_torch = files.program or any(map(_tensors.is_from_torch, tensors))
        paths = _tensors.files_of(files.write_samples(iter(samples)))
        output = str(files.folder / "outputs_{}") + (".safetensors" if for_torch else ".npz")
        reply = call(
            "run",
            files.model,
            shape=shape_flags(shape),
            method=method,
            input=paths,
            output=output,
            backend=backend,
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
            target_db=target_db,
            save_mixed_precision=save_mixed_precision,
            extra_specs=extra_specs,
            simulate=simulate,
            no_verify=no_verify,
            no_workarounds=no_workarounds,
            save_reproducers=save_reproducers,
        )
        reply.require_done()
        named = [
            _tensors.read(Path(str(at).join(output.rsplit("{}", 1)))) for at in range(len(paths))
        ]
    calls = tuple(tuple(own[f"output_{at}"] for at in range(len(own))) for own in named)
    return calls[0] if is_one else calls


def inspect(
    file: StrPath,
    *,
    soc: Soc | StrPath | None = None,
    sdk: str | None = None,
    sdk_root: StrPath | None = None,
    extra_specs: StrPath | None = None,
) -> InspectResult:
    """What a `.pte` or `.bin` was built for. A misfit with `soc` or `sdk` is a result."""
    options = {"soc": soc, "sdk": sdk, "sdk_root": sdk_root, "extra_specs": extra_specs}
    reply = call("inspect", Path(file).absolute(), json=True, **options)
    if not reply.is_answer:
        raise reply.error()
    methods = Method._each_of(reply.document["methods"])
    return InspectResult._of(reply.document, methods=methods, problems=reply.problems)


def try_specs(
    *ops: str,
    extra_specs: StrPath,
    imports: Iterable[StrPath] = (),
    accept: bool = False,
    soc: Soc | StrPath | None = None,
    sdk: str | None = None,
    sdk_root: StrPath | None = None,
    device: str | None = None,
) -> TryResult:
    """`qnnspec try`: checks the cases of your specs, or of `ops`, against this Python's PyTorch.

    `imports` are the files that define custom ops. A failed case is a result, not an exception.
    """
    options = {"import": list(imports), "soc": soc, "sdk": sdk, "sdk_root": sdk_root}
    options["device"] = device
    reply = call("try", *ops, json=True, extra_specs=extra_specs, accept=accept, **options)
    if not reply.is_answer:
        raise reply.error()
    verdicts = Verdict._each_of(reply.document["verdicts"])
    pending = (Path(it["path"]) for it in reply.document["snapshots"] if not it["accepted"])
    return TryResult(ok=reply.is_done, verdicts=verdicts, pending_snapshots=tuple(pending))


def _release(executorch: object) -> str | None:
    """As a number, 1.10 would be taken for 1.1."""
    if executorch is None or isinstance(executorch, str):
        return executorch
    raise InputError(f'`executorch` must be a string, such as "1.2", but is {executorch!r}')
