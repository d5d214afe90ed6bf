"""A user's specs, with no Rust: `--extra-specs`, `qnnspec try` and the walkthrough."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import qnnspec as package
from models.model import Function, normal, of_function, sqnr_db
from qnnspec.executorch import lower

ROOT = Path(__file__).parents[2]

CUSTOM_OP = """
import torch

@torch.library.custom_op("mine::softer", mutates_args=())
def softer(x: torch.Tensor, beta: float = 1.0) -> torch.Tensor:
    return x * torch.tanh(beta * x)

softer.register_fake(lambda x, beta=1.0: torch.empty_like(x))

if __name__ == "__main__":
    raise SystemExit("the main part must not run")
"""
SOFTER = """
- op: mine::softer(Tensor x, float beta=1.) -> Tensor
  rules:
    - decompose: x * qnn.Tanh(x * beta)
  cases:
    - randn(4, 8), beta = 1.5
"""
GELU = """
- op: aten::gelu(Tensor self, *, str approximate="none") -> Tensor
  override: true
  rules:
    - when: approximate == "tanh"
      decompose: aten.gelu(self, approximate = approximate)
    - decompose: self * (aten.erf(self / sqrt(2)) + 1) * 0.5
  cases:
    - randn(4, 8)
    - randn(4, 8), approximate = "tanh"
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def recorded(qnnspec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own specs")
    write(folder / "softer.py", CUSTOM_OP)
    write(folder / "specs/ops/mine/softer.yaml", SOFTER)
    write(folder / "specs/ops/activation/gelu.yaml", GELU)
    result = package.try_specs(extra_specs=folder / "specs", imports=[folder / "softer.py"])
    assert all(it.passed for it in result.verdicts)
    assert not result
    assert len(result.pending_snapshots) == 2
    assert package.try_specs(extra_specs=folder / "specs", accept=True)
    return folder


@pytest.fixture
def folder(recorded, tmp_path, monkeypatch):
    """A copy, in which starting PyTorch would fail."""
    monkeypatch.setenv("QNNSPEC_PYTHON", "false")
    monkeypatch.chdir(shutil.copytree(recorded, tmp_path / "copy"))
    return Path.cwd()


def tried(qnnspec, rule, status, more=""):
    spec = SOFTER.replace("x * qnn.Tanh(x * beta)", rule)
    write(Path("specs/ops/mine/softer.yaml"), spec + more)
    flags = ["--extra-specs=specs", "--import=softer.py", "--accept", "--json"]
    done = qnnspec("try", "softer", *flags, status=status)
    return {it["check"] for it in json.loads(done.stdout)["verdicts"] if not it["passed"]}


def test_a_wrong_rule_fails_and_its_snapshot_is_not_accepted(qnnspec, folder):
    snapshot = folder / "specs/snapshots/mine/mine_softer.snap"
    before = snapshot.read_text(encoding="utf-8")
    assert re.search(r"nodes: 3\nsimulated dB: fp16 60\+, w8a8 \d+,", before)
    assert {"cpu", "htp"} <= tried(qnnspec, "x * qnn.Sigmoid(x * beta)", 1)
    assert snapshot.read_text(encoding="utf-8") == before


def test_a_right_rule_that_quantizes_badly_needs_a_reason(qnnspec, folder):
    rule = "x * qnn.Tanh(x * beta) * aten.exp(x * 2) * aten.exp(x * -2)"
    assert tried(qnnspec, rule, 1) == {"floor"}
    reason = "  imprecise: { w8a8: a wide range }\n"
    assert not tried(qnnspec, rule, 0, reason)
    assert "at w8a8: a wide range" in qnnspec("explain", "softer", "--extra-specs=specs").stdout
    assert tried(qnnspec, "x * qnn.Tanh(x * beta)", 1, reason) == {"floor"}


def test_a_changed_custom_op_is_recorded_again(qnnspec, folder, monkeypatch):
    monkeypatch.setenv("QNNSPEC_PYTHON", sys.executable)
    write(folder / "softer.py", CUSTOM_OP.replace("torch.tanh", "torch.sigmoid"))
    assert not tried(qnnspec, "x * qnn.Sigmoid(x * beta)", 0)


def test_a_model_with_both_ops_is_compiled(stock_runtime, recorded, tmp_path):
    exec(CUSTOM_OP, {"__name__": "softer"})
    specs = recorded / "specs"

    def function(x):
        return torch.nn.functional.gelu(torch.ops.mine.softer(x, 2.0) - 1)

    exported = of_function("own", function, normal(4, 16)).export(tmp_path)
    assert not package.check(exported.model, soc="SM8750")
    stock_runtime.check(exported, "SM8750", "--extra-specs", specs, db=45)
    (output,) = package.run(exported.model, exported.inputs, backend="cpu", extra_specs=specs)
    assert sqnr_db(output, exported.expected["output_0"]) > 80

    program = torch.export.export(Function(function), exported.inputs)
    (plan,) = lower(program, soc="SM8750", extra_specs=specs).executorch_program.execution_plan
    assert (len(plan.delegates), plan.operators) == (1, [])


def test_the_walkthrough_adds_an_op_and_a_qnn_op_that_are_new(qnnspec, tmp_path, monkeypatch):
    monkeypatch.setenv("QNNSPEC_PYTHON", sys.executable)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/add-an-op.md").read_text(encoding="utf-8")
    commands = 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if named := re.match(r"# (my-specs/\S+|\w+\.py)\n", block):
            write(tmp_path / named[1], block)
        for line in block.splitlines() if language == "sh" else []:
            if line.startswith("qnnspec try"):
                qnnspec(*line.partition("#")[0].split()[1:], status=int("exits with 1" in line))
                commands += 1
    assert commands >= 4
    assert "SquaredDifference" in (tmp_path / "my-specs/snapshots/loss/mse_loss.snap").read_text()
    assert not qnnspec("lint", "--extra-specs", "my-specs").stderr


@pytest.mark.parametrize(("op", "family"), [("nanmean", "reduce"), ("erfinv", "math")])
def test_a_skeleton_is_in_the_right_family_and_pytorch_runs_its_cases(
    qnnspec, op, family, tmp_path
):
    listed = json.loads(qnnspec("ops", "--json").stdout)
    suites = [
        {"name": it["op"], "spec": it["spec"], "family": it["spec"].split("/")[2]} for it in listed
    ]
    command = [sys.executable, "-m", "bless.skeleton", tmp_path, op]
    subprocess.run(
        command, input=json.dumps(suites), text=True, cwd=ROOT / "recorder/python", check=True
    )
    assert (tmp_path / f"specs/ops/{family}/{op}.yaml").exists()
    result = package.try_specs(extra_specs=tmp_path / "specs")
    assert all("it has no rules yet" in it.detail for it in result.verdicts if it.check == "cpu")
    assert not result
