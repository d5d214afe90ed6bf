"""The recorder of goldens, on suites of its own."""

import json
import subprocess
import sys

import pytest
import torch

from bless import twins
from bless.golden import Golden, record
from bless.model import find_op


def make(maker, *args):
    return {"make": maker, "args": list(args)}


def suite(op, *arguments, writes_back=False, rejects=None):
    cases = [
        {"text": json.dumps(args), "program": {"op": op, "args": args}, "rejects": rejects}
        for args in arguments
    ]
    return {
        "name": op,
        "spec": "specs/ops/family/op.yaml",
        "golden": "op.safetensors",
        "schema": str(find_op(op)._schema),
        "writes_back": writes_back,
        "cases": cases,
    }


def data(golden, model, role):
    return [golden.tensors[port["data"]] for port in model[role]]


def test_inputs_are_exact_in_fp16_and_constants_are_not_inputs():
    args = {"self": make("mul", make("rand", 2, 3), 0.1), "other": make("constant", make("randn"))}
    golden, problems = record(suite("aten.mul.Tensor", args))
    model = golden.header["cases"][0]["call"]
    [x], [product] = data(golden, model, "inputs"), data(golden, model, "outputs")
    assert not problems
    assert torch.equal(x, x.half().float())
    assert torch.equal(product, x * golden.tensors[model["values"][1]["constant"]])


def test_a_named_tensor_is_one_input():
    described = suite("aten.mul.Tensor", {"self": {"name": "x"}, "other": {"name": "x"}})
    case = described["cases"][0]
    case["program"] = {"let": [["x", make("randint", -3, 3, [4])]], "in": case["program"]}
    model = record(described)[0].header["cases"][0]["call"]
    assert [value["name"] for value in model["values"]] == ["x", "mul"]


def test_recording_twice_gives_the_same_bytes():
    described = suite("aten.relu.default", {"self": make("randn", 5)}, {"self": make("randn", 0)})
    assert record(described)[0].to_bytes() == record(described)[0].to_bytes()


def test_a_refused_case_is_reported_and_the_others_are_recorded():
    cases = ({"self": make("randn", 2, 3), "dim": dim, "index": 0} for dim in (7, 1))
    golden, [problem] = record(suite("aten.select.int", *cases))
    assert "case 1 of aten.select.int" in problem
    assert "out of range" in problem
    assert len(golden.header["cases"]) == 1


@pytest.mark.parametrize("name", ["aten.relu.default", "aten.relu.Tensor"])
def test_a_wrong_schema_is_answered_with_the_right_one(name):
    described = suite("aten.relu.default") | {"name": name, "schema": "aten::relu(Tensor x)"}
    golden, [problem] = record(described)
    assert golden is None
    assert "aten::relu(Tensor self) -> Tensor" in problem


def test_a_write_goes_through_each_view():
    args = {"self": make("randn", 2, 3), "dim": 0}
    golden, _ = record(suite("aten.unbind.int", args, writes_back=True))
    model = golden.header["cases"][0]["write_back"]
    (x, *updates), written = data(golden, model, "inputs"), data(golden, model, "outputs")
    assert torch.equal(written[0], torch.stack([updates[0], x[1]]))
    assert torch.equal(written[1], torch.stack([x[0], updates[1]]))


def test_no_write_is_recorded_through_elements_that_overlap():
    args = {"self": make("randn", 1), "size": [3]}
    golden, problems = record(suite("aten.expand.default", args, writes_back=True))
    assert not problems
    assert "write_back" not in golden.header["cases"][0]


def test_check_finds_a_changed_result(tmp_path, pytestconfig):
    def bless(*flags):
        command = [sys.executable, "-m", "bless", *flags]
        described = suite("aten.exp.default", {"self": make("randn", 5)})
        suites = json.dumps([described | {"golden": str(path)}])
        return subprocess.run(command, input=suites.encode(), cwd=folder).returncode

    folder, path = pytestconfig.rootpath / "../../recorder/python", tmp_path / "op.safetensors"
    assert (bless(), bless("--check")) == (0, 0)
    golden = Golden.read(path)
    golden.tensors["1.1"] = golden.tensors["1.1"] * 1.0001
    path.write_bytes(golden.to_bytes())
    assert bless("--check") == 1


def test_twins_leave_out_ops_that_change_metadata():
    listed = twins.render()
    assert "aten.pow.Tensor_Scalar: { in_place: [aten.pow_.Scalar] }\n" in listed
    assert "aten.squeeze.dim: { copy: [aten.squeeze_copy.dim] }\n" in listed
    assert "aten.__iand__.Tensor" in listed
    assert "aten.slice_scatter" not in listed
    assert "resize" not in listed
