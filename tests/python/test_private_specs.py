"""A real `torch.library` op, through the binary of `examples/private-specs`."""

import json
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest
import torch
from safetensors.torch import load_file, save_file

from models.model import normal, of_function, sqnr_db
from test_debug import intermediates
from test_models import SOC

SPEC = Path(__file__).parents[2] / "examples/private-specs/specs/ops/myops/swish.yaml"


def gate(x, beta):
    return torch.sigmoid(beta * x)


@torch.library.custom_op("myops::swish", mutates_args=())
def swish(x: torch.Tensor, beta: float = 1.0) -> torch.Tensor:
    return x * gate(x, beta)


@swish.register_fake
def _(x, beta=1.0):
    return torch.empty_like(x)


MODEL = of_function("swish", lambda x: swish(swish(x).relu(), beta=-1.5).sin(), normal(4, 16))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return MODEL.export(tmp_path_factory.mktemp(MODEL.name))


@pytest.fixture(scope="module")
def example():
    """A release build, which shares its dependencies with the wheel's."""
    build = ["cargo", "build", "--release", "--workspace", "--bin", "private-specs"]
    build += ["--message-format=json-render-diagnostics"]
    said = subprocess.check_output(build, cwd=SPEC.parent)
    messages = map(json.loads, said.splitlines())
    (program,) = (it["executable"] for it in messages if it.get("executable"))
    return Path(program)


def test_the_spec_has_pytorchs_schema():
    assert f"- op: {torch.ops.myops.swish.default._schema}\n" in SPEC.read_text(encoding="utf-8")


def test_the_stock_binary_refuses_it(qnnspec, exported):
    done = qnnspec("check", exported.model, "--soc", SOC, status=1)
    assert "myops.swish.default" in done.stdout + done.stderr


@pytest.mark.parametrize("backend", ["cpu", "htp"])
def test_the_example_matches_pytorch(example, exported, backend, tmp_path):
    output = tmp_path / "output.safetensors"
    target = ["--backend", backend, *(["--soc", SOC] if backend == "htp" else [])]
    files = ["--input", exported.input, "--output", output]
    subprocess.run([example, "run", exported.model, *target, *files], check=True)

    db = sqnr_db(load_file(output)["output_0"], exported.expected["output_0"])
    assert db >= (MODEL.cpu_db if backend == "cpu" else MODEL.htp_db)


def test_the_debugger_finds_a_spec_that_is_not_what_pytorch_computes(example, exported, tmp_path):
    def debug(status):
        save_file(intermediates(exported), reference := tmp_path / "reference.safetensors")
        files = ["--input", exported.input, "--reference", reference]
        command = [example, "debug", exported.model, "--soc", SOC, *files, "--json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    assert debug(0)["first_divergence"] is None
    # The op now takes the magnitude of beta, so the spec is wrong for its second call alone.
    with patch.dict(globals(), gate=lambda x, beta: torch.sigmoid(abs(beta) * x)):
        report = debug(1)
    first = report["first_divergence"]
    assert (first["node"], first["cause"]) == ("swish_1", "wrong_spec")
    assert "myops/swish.yaml" in first["advice"]
    assert [layer["node"] for layer in report["layers"] if layer["diverged"]] == ["swish_1"]
