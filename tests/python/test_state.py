"""Buffers that last from call to call."""

import copy
import math

import numpy
import pytest
import torch
from executorch.exir import schema
from executorch.exir._serialize._program import deserialize_pte_binary
from torch import nn

import qnnspec as package
from models.model import sqnr_db
from models.stateful import WIDTH, Cell, Delay, Echo, Ring, Views
from qnnspec.executorch import lower

SOC = "SM8750"


def prepared(kind, calls=6, functional=False):
    """The export, the inputs of successive calls, and PyTorch's outputs."""
    torch.manual_seed(0)
    model, inputs = kind().eval(), list(torch.randn(calls, 1, WIDTH))
    with torch.no_grad():
        program, twin = torch.export.export(model, (inputs[0],)), copy.deepcopy(model)
        expected = [twin(x) for x in inputs]
    return program.run_decompositions({}) if functional else program, inputs, expected


def quantized(precision):
    calibration = None if precision == "fp16" else list(torch.randn(24, 1, WIDTH))
    return {"soc": SOC, "precision": precision, "calibration": calibration}


def worst_db(calls, expected):
    return min(sqnr_db(actual, wanted) for (actual,), wanted in zip(calls, expected, strict=True))


def plan_of(path):
    return deserialize_pte_binary(path.read_bytes()).program.execution_plan[0]


@pytest.mark.parametrize(("precision", "db"), [("fp16", 45), ("w8a16", 28)])
@pytest.mark.parametrize(
    ("kind", "functional"),
    [(Cell, False), (Cell, True), (Ring, False), (Ring, True), (Delay, False), (Views, False)],
)
def test_each_load_has_state_of_its_own(stock_runtime, tmp_path, kind, functional, precision, db):
    program, inputs, expected = prepared(kind, functional=functional)
    result = package.compile(program, tmp_path / "m.pte", no_estimate=True, **quantized(precision))
    steps = [(load, "forward", [x]) for x in inputs for load in (0, 1)]
    calls = stock_runtime.script(result.output, SOC, result.sdk, steps)
    assert worst_db(calls[::2], expected) > db
    assert worst_db(calls[1::2], [it for (it,) in calls[::2]]) == math.inf
    assert not plan_of(result.output).operators
    assert [it.name for it in result.inputs + result.outputs] == ["x", "output_0"]
    assert "scratch" not in [it.name for it in result.state]
    assert worst_db(package.run(result.output, inputs), [it for (it,) in calls[::2]]) == math.inf


@pytest.mark.parametrize(("kind", "precision"), [(Cell, "w8a16"), (Ring, "fp16"), (Echo, "fp16")])
def test_lower_keeps_state_in_the_delegate(stock_runtime, sdk, tmp_path, kind, precision):
    program, inputs, expected = prepared(kind)
    path = tmp_path / "m.pte"
    path.write_bytes(lower(program, **quantized(precision)).buffer)
    steps = [(load, "forward", [x]) for x in inputs for load in (0, 1)]
    assert worst_db(stock_runtime.script(path, SOC, sdk, steps)[1::2], expected) > 35
    assert not plan_of(path).operators


def test_state_is_one_value_for_the_input_and_the_output(tmp_path):
    result = package.compile(prepared(Ring)[0], tmp_path / "m.pte", **quantized("w8a16"))
    assert [(it.name, it.dtype) for it in result.state] == [("slots", "u16"), ("count", "i32")]
    (instruction,) = plan_of(result.output).chains[0].instructions
    assert isinstance(instruction.instr_args, schema.DelegateCall)
    assert instruction.instr_args.args == [0, 2, 3, 1, 2, 3]
    (method,) = package.inspect(result.output).methods
    assert [it.scale for it in method.state] == [it.scale for it in result.state]


class Log(nn.Module):
    def __init__(self):
        super().__init__()
        self.rows = nn.Buffer(torch.randn(40, WIDTH))

    def forward(self, x):
        self.rows.copy_(torch.cat([self.rows[1:], (x * 3).tanh()]))
        return self.rows * 1.5


def test_old_entries_never_drift():
    program, inputs, _ = prepared(Log, calls=30)
    calls = package.run(program, inputs, **quantized("w8a8"))
    assert torch.equal(calls[-1][0][:11], calls[0][0][29:])


@pytest.mark.parametrize(
    ("options", "db"),
    [({"backend": "cpu"}, 100), ({"backend": "cpu", "simulate": True}, 50), ({}, 45)],
)
def test_run_takes_a_sequence(options, db):
    program, inputs, expected = prepared(Cell)
    assert worst_db(package.run(program, inputs, **options), expected) > db
    assert worst_db([package.run(program, inputs[0], **options)], expected[:1]) > db


@pytest.mark.parametrize("backend", ["cpu", "htp"])
def test_eval_takes_a_sequence(backend):
    program, inputs, expected = prepared(Ring, calls=20)

    def db(outputs, index):
        return sqnr_db(outputs[0], expected[index])

    result = package.eval(program, inputs, metric=db, backend=backend, **quantized("w8a16"))
    assert [it.name for it in result.outputs] == ["output_0"]
    assert result.metric.f32 > 100 > result.metric.quantized > 30


@pytest.mark.parametrize("functional", [False, True])
def test_debug_takes_a_sequence(functional):
    program, inputs, _ = prepared(Cell, functional=functional)
    result = package.debug(program, inputs, soc=SOC)
    assert result.ok
    assert [it.name for it in result.outputs] == ["output_0", "state `history`", "state `hidden`"]


def test_a_search_scores_the_end_of_the_sequence(tmp_path):
    program, _, _ = prepared(Cell)
    result = package.compile(program, tmp_path / "m.pte", target_db=30, **quantized("w8a8"))
    assert result.search.chosen.sqnr_db >= 30


def test_saved_encodings_give_the_same_file(tmp_path):
    program, saved = prepared(Cell)[0], tmp_path / "e.json"
    first = package.compile(program, tmp_path / "a.pte", save_encodings=saved, **quantized("w8a8"))
    again = package.compile(program, tmp_path / "b.pte", soc=SOC, precision="w8a8", encodings=saved)
    assert first.output.read_bytes() == again.output.read_bytes()


def test_a_buffer_that_another_one_views_is_refused():
    class Overlapping(nn.Module):
        def __init__(self):
            super().__init__()
            self.whole = nn.Buffer(torch.randn(2, WIDTH))
            self.row = nn.Buffer(self.whole[0])

        def forward(self, x):
            self.whole.add_(x)
            return self.row * x

    result = package.check(prepared(Overlapping)[0], soc=SOC)
    assert "`whole`, which shares its memory with `row`" in str(result)


def test_run_writes_the_last_call_or_each(qnnspec, tmp_path):
    program, inputs, expected = prepared(Ring, calls=2)
    model, files = tmp_path / "m.pt2", [tmp_path / f"{at}.npy" for at in range(2)]
    torch.export.save(program, model)
    for file, x in zip(files, inputs, strict=True):
        numpy.save(file, x.numpy())
    for name in ("last.npy", "call_{}.npy"):
        qnnspec("run", "--backend", "cpu", "-o", tmp_path / name, "--input", *files, model)
    for name, wanted in zip(["call_0", "call_1", "last"], [*expected, expected[1]], strict=True):
        assert sqnr_db(torch.tensor(numpy.load(tmp_path / f"{name}.npy")), wanted) > 100
