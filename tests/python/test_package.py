"""The package's commands, on exported programs and on files."""

import dataclasses
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy
import pytest
import torch
from safetensors.torch import save_file
from torch import nn
from torch.export import export

import qnnspec as package
from models.model import Function
from stock_runtime import assert_close

SOC = "SM8750"


@dataclasses.dataclass
class Pair:
    left: torch.Tensor
    right: torch.Tensor


torch.export.register_dataclass(Pair, serialized_type_name="test_package.Pair")


class Nested(nn.Module):
    """No two inputs can change places unnoticed."""

    def forward(self, x, times, extras, *, file, Pairs):
        total = x * times + extras["a"] * 3 - extras["b"][0] + Pairs.left * 5 - Pairs.right * 7
        return {"total": total, "odd": file % 2 == 1, "none": None, "next": file + 1}


class Overflowing(nn.Module):
    def __init__(self, gain):
        super().__init__()
        self.linear, self.gain = nn.Linear(8, 8), gain

    def forward(self, x):
        y = self.linear(x).relu_()
        with torch.no_grad():
            low, high = (y * self.gain).chunk(2, -1)
        return (low * high * self.gain).sqrt()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test also shows that no temporary file is left, and that a path may have spaces."""
    torch.manual_seed(0)
    folder = tmp_path / "temporary files"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.glob("qnnspec*"))


@pytest.fixture(scope="module")
def product():
    return export(Function(torch.mul), (torch.randn(2, 3), torch.randn(2, 3)))


def pairs(count):
    return ((torch.randn(2, 3), torch.randn(2, 3)) for _ in range(count))


def test_the_enum_has_every_soc(qnnspec):
    socs = json.loads(qnnspec("socs", "--json").stdout)
    assert set(package.Soc) == {soc["name"] for soc in socs}


def test_check_gives_a_refusal_as_a_result(product):
    assert package.check(product, soc=package.Soc.SM8750, sdk="2.37")
    assert "SAR2230P has no fp16" in str(package.check(soc="sar2230p"))

    result = package.check(export(Function(lambda x: x.mode(0).values), (torch.ones(3),)))
    (problem,) = result.problems
    assert not result
    assert (problem.severity, problem.node, problem.op) == ("error", "mode", "aten.mode.default")
    assert __file__ in problem.source or "model.py" in problem.source


def test_compile_gives_the_bytes_that_the_command_gives(qnnspec, product, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples, folder = list(pairs(3)), Path("my samples")
    folder.mkdir()
    for at, sample in enumerate(samples):
        named = dict(zip(product.graph_signature.user_inputs, sample, strict=True))
        save_file(named, folder / f"{at}.safetensors")
    torch.export.save(product, "-my model.pt2")
    flags = ["--soc", "SAR2230P", "--precision", "w8a8", "--calibration", folder]
    qnnspec("compile", "./-my model.pt2", *flags, "-o", "expected.pte")

    ways = [
        (product, iter(samples)),
        (product, [folder / "0.safetensors", *map(list, samples[1:])]),
        ("-my model.pt2", [(x.double().numpy(), y.numpy()) for x, y in samples]),
        (Path("-my model.pt2"), folder),
    ]
    for model, calibration in ways:
        options = {"soc": "SAR2230P", "precision": "w8a8", "calibration": calibration}
        result = package.compile(model, "-my model.pte", **options)
        assert result.output.read_bytes() == Path("expected.pte").read_bytes()
        assert result.nodes > 0
        assert result.seconds.total >= result.seconds.vendor > 0
        result.output.unlink()


@pytest.mark.parametrize("from_file", [False, True])
def test_every_form_of_a_sample_reaches_the_right_inputs(from_file, tmp_path):
    x, a, b, left, right = torch.randn(5, 4).unbind()
    file, pair = torch.arange(4), Pair(left, right)
    args, kwargs = (x, 2, {"a": a, "b": [b]}), {"file": file, "Pairs": pair}
    model = export(Nested(), args, kwargs)
    if from_file:
        torch.export.save(model, tmp_path / "model.pt2")
        model = tmp_path / "model.pt2"

    expected = [it for it in Nested()(*args, **kwargs).values() if it is not None]
    flat = {"extras_a": a, "extras_b_0": b, "pairs_left": left, "pairs_right": right}
    for sample in [
        (args, kwargs),
        {"Pairs": pair, "extras": {"b": [b], "a": a}, "file": file.int(), "x": x},
        (*args, file, pair),
        {"x": x, "file": file, **flat},
    ]:
        assert_close(package.run(model, sample, backend="cpu"), expected, db=100)
    with pytest.raises(package.InputError, match="`times` was fixed at 2"):
        package.run(model, ((x, 3, args[2]), kwargs), backend="cpu")


def test_run_gives_the_kind_of_tensor_that_it_got(product, tmp_path):
    x, y = torch.randn(3, 2).t().requires_grad_(), torch.randn(2, 3).bfloat16()
    assert_close(package.run(product, (x, y), soc=SOC), x * y, db=45)

    torch.export.save(product, tmp_path / "model.pt2")
    arrays = x.detach().numpy(), y.float().numpy()
    (output,) = package.run(tmp_path / "model.pt2", arrays, backend="cpu")
    numpy.testing.assert_array_equal(output, arrays[0] * arrays[1], strict=True)


def test_debug_holds_each_layer_against_pytorch(tmp_path):
    x = torch.randn(4, 8) * 4
    clear = package.debug(export(Overflowing(2), (x,)), iter([x, -x]), soc=SOC)
    assert clear
    assert (clear.samples, clear.first_divergence) == (2, None)
    assert clear.outputs[0].sqnr_db > 45
    measured = {layer.node: layer.sqnr_db for layer in clear.layers if not layer.fused}
    assert {"mul", "sqrt"} <= measured.keys()
    assert min(measured.values()) > 45

    report = tmp_path / "my report"
    diverged = package.debug(export(Overflowing(1e5), (x,)), x, soc=SOC, output=report)
    assert not diverged
    first = diverged.first_divergence
    assert (first.node, first.cause) == ("mul", "fp16_overflow")
    assert (report / "report.html").is_file()


def test_debug_takes_its_reference_from_pytorch(product, monkeypatch):
    """Were the reference the compiler's own, no change to PyTorch's could matter."""
    monkeypatch.setattr(torch.fx.Interpreter, "call_function", lambda *_: torch.ones(2, 3))
    assert package.debug(product, pairs(1), soc=SOC).first_divergence.node == "mul"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"soc": "SAR2230P"}, package.UnsupportedError, "SAR2230P has no fp16"),
        ({"soc": "SM875"}, package.InputError, "no SoC `SM875`"),
        ({"precision": "w3"}, package.InputError, "w3"),
        ({"sdk_root": "no such SDK"}, package.SdkError, "no such SDK"),
        ({"precision": "w8a8"}, package.InputError, "needs calibration"),
        ({"calibration": []}, package.InputError, "no samples"),
        ({"calibration": [(torch.ones(2, 3),)]}, package.InputError, "sample 1: .*`inputs_1`"),
        ({"calibration": [[torch.ones(2, 3)] * 3]}, package.InputError, "3 arguments"),
        ({"calibration": [(1, 2)]}, package.InputError, "must be a tensor"),
    ],
)
def test_a_failure_is_an_exception_with_its_reason(product, tmp_path, options, error, message):
    with pytest.raises(error, match=message) as raised:
        package.compile(product, tmp_path / "model.pte", **{"soc": SOC} | options)
    assert not (tmp_path / "model.pte").exists()
    assert pickle.loads(pickle.dumps(raised.value)).problems == raised.value.problems


def test_a_module_is_not_a_model():
    with pytest.raises(TypeError, match=r"torch\.export\.export"):
        package.check(nn.ReLU())


def test_an_interrupt_stops_the_compiler_and_leaves_no_file(product, tmp_path, scratch):
    """The compiler waits on a pipe that stands for its input, so it is surely at work."""
    torch.export.save(product, tmp_path / "model.pt2")
    os.mkfifo(pipe := tmp_path / "input.npz")
    script = f"import qnnspec; qnnspec.run('model.pt2', 'input.npz', soc='{SOC}')"
    environment = {"TMPDIR": str(scratch), "PYTHONPATH": str(Path(package.__file__).parents[1])}
    with (
        subprocess.Popen(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            env=os.environ | environment,
            stderr=subprocess.PIPE,
            # A shell's background jobs inherit a SIGINT that is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as python,
        pipe.open("wb", buffering=0) as writer,
    ):
        assert list(scratch.iterdir())
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=30)[1]
        with pytest.raises(BrokenPipeError):  # noqa: PT012
            for _ in range(100):
                writer.write(b"0")
                time.sleep(0.05)
    assert not list(scratch.iterdir())


def test_an_import_changes_nothing_in_pytorch():
    code = """
import torch, executorch.exir, transformers
def settings():
    hooks = {k: len(v) for k, v in vars(torch.nn.modules.module).items() if k.endswith("_hooks")}
    return hooks, torch.get_num_threads(), torch.is_grad_enabled(), torch.get_rng_state().tolist()
before = settings()
import qnnspec, qnnspec.executorch, qnnspec.llm
assert settings() == before
"""
    environment = os.environ | {"PYTHONPATH": str(Path(package.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
