"""`qnnspec.executorch`: lowered models in the stock runtime, against eager PyTorch."""

import tempfile
from functools import partial
from pathlib import Path

import pytest
import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import to_edge, to_edge_transform_and_lower
from executorch.exir.backend.backend_details import BackendDetails
from executorch.exir.lowered_backend_module import get_lowered_submodules
from torch import nn
from torch.export import export
from torch.nn import functional
from torch.utils._pytree import tree_leaves

import qnnspec
from models.model import Function
from qnnspec.executorch import QnnspecPartitioner, lower
from stock_runtime import assert_close

SOC = "SM8750"
HTP, XNNPACK = "QnnBackend", "XnnpackBackend"
lower_around = partial(lower, extra_specs=Path(__file__).with_name("without_cummin"))


class Between(nn.Module):
    def __init__(self, middle, width=16):
        super().__init__()
        self.first, self.last = nn.Linear(width, width), nn.Linear(width, width)
        self.middle = middle

    def forward(self, x):
        return self.last(self.middle(self.first(x)))


def unsupported(x):
    """An op with a portable kernel, which `lower_around` refuses."""
    return torch.cummin(x, -1).values


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.fixture
def execute(stock_runtime, sdk, tmp_path):
    def run(lowered, *calls):
        path = tmp_path / "lowered.pte"
        path.write_bytes(lowered.buffer)
        return stock_runtime.call(path, SOC, sdk, *calls)

    return run


@pytest.fixture
def check(execute):
    def run(lowered, model, *args, db=40, **kwargs):
        (outputs,) = execute(lowered, tree_leaves((args, kwargs)))
        assert_close(outputs, model(*args, **kwargs), db)

    return run


def delegates(lowered):
    return [delegate.id for delegate in lowered.executorch_program.execution_plan[0].delegates]


def cpu_ops(lowered):
    return {op.name for op in lowered.executorch_program.execution_plan[0].operators}


def htp_ops(lowered):
    modules = (it for _, it, _ in get_lowered_submodules(lowered.exported_program().graph_module))
    graphs = [module.original_module.graph for module in modules if module.backend_id == HTP]
    return [
        it.target.__name__ for graph in graphs for it in graph.nodes if it.op == "call_function"
    ]


def test_an_unsupported_op_stays_on_the_cpu_between_two_delegates(check, caplog):
    model, x = Between(unsupported), torch.randn(4, 16)
    program = export(model, (x,))
    before = str(program)
    lowered = lower_around(program, soc=qnnspec.Soc.SM8750)

    assert delegates(lowered) == [HTP, HTP]
    assert cpu_ops(lowered) == {"aten::cummin"}
    assert htp_ops(lowered) == ["aten.linear.default"] * 2
    assert "cummin  aten.cummin.default" in caplog.text
    assert "it is kept for the CPU" in caplog.text
    assert str(program) == before
    assert not any("custom" in node.meta for node in program.graph.nodes)
    assert model.first.weight.detach().numpy().tobytes() not in lowered.buffer
    check(lowered, model, x)


def test_one_generator_calibrates_every_partition(check, tmp_path, monkeypatch):
    """The second partition's range is far from that of the model's input."""
    model, x = Between(lambda x: unsupported(x * 30)), torch.randn(4, 16)
    samples = (sample for sample in [x, *torch.randn(7, 4, 16)])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    lowered = lower_around(export(model, (x,)), soc=SOC, precision="w8a8", calibration=samples)

    assert not list(tmp_path.glob("qnnspec*"))
    assert delegates(lowered) == [HTP, HTP]
    check(lowered, model, x, db=20)


class Block(nn.Module):
    """Keyword, integer and bool inputs; a weight and a computed mask that both sides of a cut
    need; a value that skips the cut; and attention, whose result is not contiguous."""

    def __init__(self):
        super().__init__()
        self.embedding, self.shared = nn.Embedding(9, 16), nn.Linear(16, 16)

    def attend(self, x, mask):
        heads = self.shared(x).reshape(1, 6, 2, 8).transpose(1, 2)
        return functional.scaled_dot_product_attention(heads, heads, heads, mask)

    def forward(self, ids, scale, *, keep):
        causal = torch.ones(6, 6, dtype=torch.bool).tril()
        x = self.embedding(ids) * scale
        lows = unsupported(self.attend(x, causal))
        y = self.attend(lows.transpose(1, 2).reshape(1, 6, 16) + x, causal)
        return {"y": y, "ids": torch.where(keep, ids, 0), "big": ids > 4, "bias": self.shared.bias}


@pytest.mark.parametrize(("precision", "db"), [("fp16", 40), ("w8a16", 30)])
def test_a_cut_through_a_tangled_model(execute, precision, db):
    model, ids, keep = Block(), torch.randint(9, (1, 6)), torch.rand(1, 6) > 0.5
    program = export(model, (ids, 2), {"keep": keep})
    samples = None if precision == "fp16" else [((ids, 2), {"keep": keep})]
    lowered = lower_around(program, soc=SOC, precision=precision, calibration=samples)

    assert delegates(lowered) == [HTP, HTP]
    assert htp_ops(lowered).count("aten.scaled_dot_product_attention.default") == 2
    assert cpu_ops(lowered) <= {"aten::cummin", "dim_order_ops::_clone_dim_order"}
    (outputs,) = execute(lowered, [ids, 2, keep])
    assert_close(outputs, model(ids, 2, keep=keep), db)


def test_chosen_nodes_ops_and_modules_stay_on_the_cpu(check):
    layers = [nn.Linear(8, 8), nn.Linear(8, 8), nn.Linear(8, 8), nn.SiLU(), nn.Linear(8, 8)]
    model, x = nn.Sequential(*layers, nn.Sequential(nn.Tanh())), torch.randn(4, 8)
    partitioner = QnnspecPartitioner(
        soc=SOC, cpu_nodes=["linear_1"], cpu_ops=[torch.ops.aten.silu], cpu_modules="5"
    )
    edge = to_edge_transform_and_lower(export(model, (x,)), partitioner=[partitioner])
    lowered = edge.to_executorch()

    assert [(it.node, it.op) for it in partitioner.fallbacks] == [
        ("linear_1", "aten.linear.default"),
        ("silu", "aten.silu.default"),
        ("tanh", "aten.tanh.default"),
    ]
    assert "aten.addmm.default" in partitioner.fallbacks[0].cpu_ops
    assert htp_ops(lowered) == ["aten.linear.default"] * 3
    check(lowered, model, x)


def test_xnnpack_takes_what_is_left(check):
    model, x = Between(nn.Sequential(nn.Linear(16, 16), nn.Sigmoid())), torch.randn(4, 16)
    program = export(model, (x,))
    own = lower(program, soc=SOC, cpu_modules=["middle"], cpu_partitioners=[XnnpackPartitioner()])
    partitioners = [QnnspecPartitioner(soc=SOC, cpu_modules=["middle"]), XnnpackPartitioner()]
    stock = to_edge_transform_and_lower(program, partitioner=partitioners).to_executorch()

    assert htp_ops(own) == ["aten.linear.default"] * 2
    for lowered in own, stock:
        assert delegates(lowered) == [HTP, XNNPACK, HTP]
        check(lowered, model, x)


def test_a_program_that_is_already_in_the_edge_dialect(check):
    model, x = Between(torch.tanh), torch.randn(4, 16)
    partitioner = QnnspecPartitioner(soc=SOC, cpu_ops=["tanh"])
    lowered = to_edge(export(model, (x,))).to_backend(partitioner).to_executorch()
    assert delegates(lowered) == [HTP, HTP]
    check(lowered, model, x)


def test_beside_executorchs_own_backend(sdk, monkeypatch, stock_runtime):
    monkeypatch.setenv("QNN_SDK_ROOT", stock_runtime.sdk_root(sdk))
    from executorch.backends.qualcomm.qnn_preprocess import QnnBackend

    lowered = lower(export(nn.Linear(4, 4), (torch.randn(2, 4),)), soc=SOC)
    assert delegates(lowered) == [QnnBackend.__name__]
    assert [it for it in BackendDetails.__subclasses__() if it.__name__ == HTP] == [QnnBackend]


def test_channels_last_tensors_cross_in_both_directions(check):
    model = nn.Conv2d(3, 5, 3).to(memory_format=torch.channels_last)
    x = torch.randn(2, 3, 6, 7).to(memory_format=torch.channels_last)
    lowered = lower(export(model, (x,)), soc=SOC)
    assert not cpu_ops(lowered)
    check(lowered, model, x)


class Tagger(nn.Module):
    """The results of both layers are permuted in memory, and a dropout's copy keeps that order."""

    def __init__(self):
        super().__init__()
        self.lstm, self.dropout = nn.LSTM(4, 6, batch_first=True), nn.Dropout()

    def forward(self, x):
        states = self.dropout(self.lstm(x)[0])
        mixed = self.dropout(torch.einsum("bsi,btj->jbsit", states, x))
        return unsupported(states), mixed, states.transpose(0, 1).view(-1)


def test_whole_ops_give_layouts_that_executorch_takes(check):
    model, x = Tagger().eval(), torch.randn(2, 3, 4)
    lowered = lower_around(export(model, (x,)), soc=SOC)
    assert {"aten.lstm.input", "aten.einsum.default"} <= set(htp_ops(lowered))
    check(lowered, model, x)


class Running(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(8, 8)
        self.register_buffer("total", torch.full((2, 8), 3.0))

    def forward(self, x):
        self.total.add_(self.linear(x).abs() * 4)
        return self.total * 2


def test_a_buffer_keeps_its_state_between_calls(execute):
    """Calibration must see the state grow too."""
    model, samples = Running().requires_grad_(False), list(torch.randn(4, 2, 8))
    lowered = lower(export(model, (samples[0],)), soc=SOC, precision="w8a16", calibration=samples)
    assert delegates(lowered) == [HTP]
    for x, outputs in zip(samples, execute(lowered, *([x] for x in samples)), strict=True):
        assert_close(outputs, model(x), db=30)


def data_dependent(x):
    return (x * 2).masked_select(x > 0).sum() + x.exp()


def wide_dtype(x):
    return unsupported((x * 2).double()).float() * 3


def idle_parts(x):
    lows = unsupported(unsupported(x * 2).t())
    return lows.cummin(0).values, torch.cummin(torch.ones_like(lows.cummin(1).values), 0).indices


def empty_result(x):
    return unsupported(x * 2) + 1, x[:0] * 2


def branches(x):
    linear = functional.linear
    return torch.cond(x.sum() > 0, lambda y: linear(y, y), lambda y: -linear(y, y), [x * 2]) + 1


@pytest.mark.parametrize(
    ("function", "partitions"),
    [(data_dependent, 2), (wide_dtype, 2), (idle_parts, 1), (empty_result, 2), (branches, 2)],
)
def test_what_cannot_cross_to_the_htp_stays_on_the_cpu(check, function, partitions):
    model, x = Function(function), torch.randperm(24).reshape(4, 6) / 8 - 1
    lowered = lower_around(export(model, (x,)), soc=SOC)
    assert delegates(lowered) == [HTP] * partitions
    check(lowered, model, x)


def test_mixed_precision_is_by_the_names_in_the_whole_model(check, tmp_path):
    model, x = Between(unsupported), torch.randn(4, 16)
    overrides = tmp_path / "mixed.yaml"
    overrides.write_text(
        "overrides: [{node: linear, precision: fp16}, {module: l*t, precision: w16a16}]"
    )
    options = {"precision": "w8a8", "calibration": [x], "range_method": "minmax"}
    lowered = lower_around(export(model, (x,)), soc=SOC, mixed_precision=overrides, **options)
    check(lowered, model, x, db=50)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"soc": "SAR2230P"}, qnnspec.UnsupportedError, "SAR2230P has no fp16"),
        ({"soc": "SM875"}, qnnspec.InputError, "no SoC `SM875`"),
        ({"cpu_nodes": ["lineal"]}, qnnspec.InputError, "did you mean `linear`"),
        ({"etrecord": "missing/etrecord.bin"}, qnnspec.InputError, "cannot write missing"),
        ({"precision": "w8a8"}, qnnspec.InputError, "needs calibration"),
        ({"precision": "w8a8", "calibration": [torch.ones(3)]}, qnnspec.InputError, r"\[2, 4\]"),
    ],
)
def test_a_mistake_is_an_error_and_no_fallback(options, error, message):
    with pytest.raises(error, match=message):
        lower(export(nn.Linear(4, 4), (torch.randn(2, 4),)), **{"soc": SOC} | options)


def test_only_forward_can_be_delegated():
    programs = {"encode": export(nn.Linear(4, 4), (torch.randn(2, 4),))}
    with pytest.raises(qnnspec.UnsupportedError, match="not `encode`"):
        to_edge_transform_and_lower(programs, partitioner=[QnnspecPartitioner(soc=SOC)])
