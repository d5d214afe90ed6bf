"""Real `torch.export` files through the binary, against eager PyTorch."""

import inspect
import json

import pytest
import torch
from safetensors.torch import load_file

from models import MODELS
from models.model import normal, of_function, sqnr_db

SOC = "SM8750"


@pytest.fixture(scope="module", params=MODELS.values(), ids=list(MODELS))
def model(request):
    return request.param


@pytest.fixture(scope="module")
def exported(model, tmp_path_factory):
    return model.export(tmp_path_factory.mktemp(model.name))


# Without `--all`, a network meets the emulator once: here if it is decomposed, or else as a `.pte`.
@pytest.mark.long(
    when=lambda model, backend: backend == "htp" and model.is_network and not model.decomposed
)
@pytest.mark.parametrize("backend", ["cpu", "htp"])
def test_run_matches_pytorch(qnnspec, model, exported, backend, tmp_path):
    output = tmp_path / "output.safetensors"
    target = ["--backend", backend, *(["--soc", model.soc] if backend == "htp" else [])]
    qnnspec("run", exported.model, *target, "--input", exported.input, "--output", output)

    outputs = load_file(output)
    assert outputs.keys() == exported.expected.keys()
    for name, expected in exported.expected.items():
        actual = outputs[name]
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), name
        if not torch.equal(actual, expected):
            assert expected.is_floating_point(), f"{name} is {actual}, not {expected}"
            db = sqnr_db(actual, expected)
            print(f"{model.name} {name} on {backend}: {db:.1f} dB")
            assert db >= (model.cpu_db if backend == "cpu" else model.htp_db), name


@pytest.mark.long(when=lambda model: model.is_network)
def test_compile_writes_a_context_binary(qnnspec, model, exported, tmp_path):
    output = tmp_path / "model.bin"
    done = qnnspec(
        "compile", exported.model, "--soc", model.soc, "--no-estimate", "-o", output, "--json"
    )
    assert json.loads(done.stdout)["nodes"] > 0
    assert output.stat().st_size > 0


def test_recurrent_layers_with_a_batch_need_no_repair(qnnspec, tmp_path):
    exported, flags = MODELS["lstm_and_gru"].export(tmp_path), ["--soc", SOC, "--json"]
    said = json.loads(qnnspec("compile", exported.model, *flags, "-o", tmp_path / "m.bin").stdout)
    assert said["verification"]["repairs"] == []
    assert said["verification"]["sqnr_db"] > 45


@pytest.mark.parametrize("decomposed", [False, True])
def test_dynamic_shapes_are_refused_with_advice(qnnspec, decomposed, tmp_path):
    any_batch = [{0: torch.export.Dim("batch")}]
    layer = torch.nn.Linear(4, 3)
    program = torch.export.export(layer, (torch.randn(2, 4),), dynamic_shapes=any_batch)
    model, output = tmp_path / "model.pt2", tmp_path / "model.bin"
    torch.export.save(program.run_decompositions() if decomposed else program, model)
    done = qnnspec("compile", model, "--soc", SOC, "-o", output, status=1)

    for part in ("input `input` is dynamic", "torch.export.export without `dynamic_shapes`"):
        assert part in done.stdout + done.stderr
    assert not output.exists()


@torch.library.custom_op("elsewhere::mystery", mutates_args=())
def mystery(x: torch.Tensor) -> torch.Tensor:
    """An op that no spec will ever cover."""
    return x.flip(0)


mystery.register_fake(torch.empty_like)


class Mysterious(torch.nn.Module):
    def forward(self, x):
        return torch.ops.elsewhere.mystery(x * 2)


@pytest.mark.parametrize("command", ["check", "compile"])
def test_an_op_with_no_spec_is_refused_by_node_op_and_line(qnnspec, command, tmp_path):
    exported = of_function("mysterious", Mysterious(), normal(3)).export(tmp_path)
    output = tmp_path / "model.bin"
    flags = ["-o", output] if command == "compile" else []
    done = qnnspec(command, exported.model, "--soc", SOC, *flags, status=1)

    (_, code), first_line = inspect.getsourcelines(Mysterious.forward)
    place = f"test_models.py:{first_line + 1}"
    for part in ("`mystery`", "elsewhere.mystery.default", place, code.strip()):
        assert part in done.stdout + done.stderr
    assert not output.exists()


def written_after_a_complex_view(x):
    own = x * 2
    pairs = torch.view_as_complex(own)
    own.add_(1)
    return torch.view_as_real(pairs)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (written_after_a_complex_view, "memory that a complex tensor shares"),
        (lambda x: torch.view_as_complex(x).sqrt().real, "no spec under `ops/complex/`"),
        (lambda x: torch.cat([torch.view_as_complex(x), x[:, 0]]).imag, "complex tensors"),
        (torch.view_as_complex, "torch.view_as_real"),
    ],
)
def test_what_pairs_of_reals_cannot_carry_is_refused(qnnspec, function, reason, tmp_path):
    exported = of_function("complex", function, normal(3, 2)).export(tmp_path)
    done = qnnspec("check", exported.model, "--soc", SOC, status=1)
    assert reason in done.stdout + done.stderr
