"""Several methods in one file, the shapes of a dynamic export, and models that are split."""

import json

import pytest
import torch
from executorch.exir._serialize._program import deserialize_pte_binary
from torch import nn
from torch.export import Dim, export

import qnnspec as package
from models.model import Called, Function, sqnr_db

SOC = "SM8750"
WIDTH = 256
LENGTHS = {"short": 3, "middle": 8, "long": 20}
SHAPES = {name: {"src": (1, length, WIDTH)} for name, length in LENGTHS.items()}


def rows(length):
    return torch.randn(1, length, WIDTH)


def build(model, path, **options):
    return package.compile(model, path, **{"soc": SOC, "no_estimate": True} | options)


def messages(result):
    return "\n".join(it.message for it in result.problems)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    torch.manual_seed(0)
    layer = nn.TransformerEncoderLayer(WIDTH, 4, 1024, batch_first=True, norm_first=True).eval()
    path = tmp_path_factory.mktemp("encoder") / "model.pt2"
    dynamic = ({1: Dim("length", min=2, max=64)},)
    torch.export.save(export(layer, (rows(8),), dynamic_shapes=dynamic), path)
    return layer, path


@pytest.mark.parametrize(("precision", "db"), [("fp16", 50), ("w8a16", 38)])
def test_shapes_share_their_weights(stock_runtime, encoder, tmp_path, precision, db):
    layer, path = encoder
    calibration = [rows(12) for _ in range(8)] if precision != "fp16" else None
    options = {"precision": precision, "calibration": calibration}
    one = build(path, tmp_path / "one.pte", shape={"long": SHAPES["long"]}, **options)
    shared = build(path, tmp_path / "shared.pte", shape=SHAPES, **options)
    assert shared.shares_weights
    assert "unshared twin" in messages(shared)
    assert shared.output.stat().st_size < 1.3 * one.output.stat().st_size
    with pytest.raises(package.UnsupportedError, match="--no-share-weights"):
        package.run(shared.output, rows(3), method="short")

    twin = build(path, tmp_path / "twin.pte", shape=SHAPES, no_share_weights=True, **options)
    assert [it.verification for it in twin.methods] == [it.verification for it in shared.methods]
    steps = [(0, name, [rows(length)]) for name, length in LENGTHS.items()]
    calls = stock_runtime.script(twin.output, SOC, twin.sdk, steps)
    for (_, _, (x,)), (actual,) in zip(steps, calls, strict=True):
        assert sqnr_db(actual, layer(x).detach()) > db


def test_an_arch_that_cannot_share_gets_copies(encoder, tmp_path):
    result = build(encoder[1], tmp_path / "m.pte", soc="SA8295", shape=SHAPES, no_verify=True)
    assert not result.shares_weights
    assert "V68 cannot share weights" in messages(result)


def test_a_bare_binary_has_a_graph_for_each_method(encoder, tmp_path):
    layer, path = encoder
    result, x = build(path, tmp_path / "m.bin", shape=SHAPES, no_share_weights=True), rows(8)
    assert {it.name for it in package.inspect(result.output).methods} == set(LENGTHS)
    assert sqnr_db(package.run(result.output, x, method="middle")[0], layer(x).detach()) > 50


def test_the_refusal_shows_the_flag_to_add(qnnspec, encoder):
    said = qnnspec("check", encoder[1], status=1).stdout
    assert "--shape forward:src=1x8x256" in said
    qnnspec("check", encoder[1], "--shape", "forward:src=1x8x256")


def by_parity(x, y):
    length = x.shape[1]
    tail = x[:, length // 2 + 1 :].sum(1) / length**0.5
    return tail + (y[:, ::2] if length % 4 == 0 else y).sum()


@pytest.fixture(scope="module")
def guarded():
    dynamic = (({1: Dim.DYNAMIC}, {1: 2 * Dim("pairs", min=2, max=16)}),)
    return export(Function(by_parity), (rows(8), torch.randn(1, 6)), dynamic_shapes=dynamic)


def test_sizes_are_computed_as_in_pytorch(guarded):
    inputs, shape = (rows(12), torch.randn(1, 10)), "f:inputs_0=1x12x256,inputs_1=1x10"
    (actual,) = package.run(guarded, inputs, shape=shape, backend="cpu")
    assert sqnr_db(actual, by_parity(*inputs)) > 100


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ("f:inputs_0=1x10x256,inputs_1=1x6", r"holds only if .*% 4"),
        ("f:inputs_0=1x8x256,inputs_1=1x7", "axis 1 of `inputs_1` cannot be 7"),
        ("f:inputs_0=1x8x256,inputs_1=1x34", "is 34, and the export allows at most 32"),
        ("f:inputs_0=2x8x256,inputs_1=1x6", "the export fixes it at 1"),
        ("f:inputs_0=1x8x256", "`inputs_1` is dynamic too"),
        ("f:inputs_0=1x8,inputs_1=1x6", "has 3 sizes, not 2"),
        ("f:input_0=1x8x256", "did you mean `inputs_0`"),
        ("inputs_0=1x8x256", "NAME:INPUT"),
        ("f/g:inputs_0=1x8x256,inputs_1=1x6", "no name for a method"),
        (["f:inputs_0=1x8x256,inputs_1=1x6"] * 2, "two methods are named `f`"),
    ],
)
def test_a_wrong_shape_is_refused(guarded, tmp_path, shape, message):
    with pytest.raises(package.InputError, match=message):
        build(guarded, tmp_path / "m.pte", shape=shape)
    assert not list(tmp_path.iterdir())


def test_models_become_methods_with_samples_of_their_own(stock_runtime, tmp_path):
    torch.manual_seed(0)
    networks = {"encode": nn.Linear(WIDTH, 8), "decode": nn.Linear(8, WIDTH)}
    inputs = {"encode": torch.randn(16, 4, WIDTH), "decode": torch.randn(16, 4, 8) * 50}
    options = {"precision": "w8a16", "constant": {"get_ids": [7, -1]}}
    programs = {name: export(it, (inputs[name][0],)) for name, it in networks.items()}
    calibration, saved = {name: list(it) for name, it in inputs.items()}, tmp_path / "e.json"
    result = build(
        programs, tmp_path / "m.pte", calibration=calibration, save_encodings=saved, **options
    )
    assert not result.problems
    steps = [(0, name, [it[0]]) for name, it in inputs.items()] + [(0, "get_ids", [])]
    *calls, ids = stock_runtime.script(result.output, SOC, result.sdk, steps)
    assert ids == [7, -1]
    for (name, network), (actual,) in zip(networks.items(), calls, strict=True):
        assert sqnr_db(actual, network(inputs[name][0]).detach()) > 38
    again = build(programs, tmp_path / "again.pte", encodings=saved, **options)
    assert again.output.read_bytes() == result.output.read_bytes()


def test_a_file_whose_name_has_an_equals_sign_is_a_path(qnnspec, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.export.save(export(nn.ReLU(), (rows(2),)), "lr=3.pt2")
    said = qnnspec("compile", "lr=3.pt2", "b=lr=3.pt2", "--soc", SOC, "-o", "m.pte", "--json")
    assert [it["name"] for it in json.loads(said.stdout)["methods"]] == ["forward", "b"]


class Memo(nn.Module):
    def __init__(self):
        super().__init__()
        self.note, self.count = nn.Buffer(torch.ones(1, 2, WIDTH)), nn.Buffer(torch.ones(1))

    def write(self, x):
        self.note.copy_(x * 20)
        return x + self.count.add_(1)

    def read(self, x):
        return self.note + x


def test_methods_share_a_buffer_in_one_place_and_one_encoding(stock_runtime, tmp_path):
    memo, samples = Memo(), [rows(2) for _ in range(8)]
    calls = {"write": Memo.write, "read": Memo.read}
    programs = {name: export(Called(memo, it), (rows(2),)) for name, it in calls.items()}
    result = build(programs, tmp_path / "m.pte", precision="w8a16", calibration=samples)
    assert "share the state `network.note` only if" in messages(result)
    (written, _), (read,) = (it.state for it in result.methods)
    assert written == read
    assert read.scale * 2**15 > 60

    plans = deserialize_pte_binary(result.output.read_bytes()).program.execution_plan
    tensors = [[it.val for it in plan.values if it.val.data_buffer_idx] for plan in plans]
    (note, count), (same,) = ([it.allocation_info for it in own] for own in tensors)
    assert note == same != count
    assert note.memory_id == count.memory_id == 2
    assert plans[0].non_const_buffer_sizes[2] == plans[1].non_const_buffer_sizes[2]
    ((actual,),) = stock_runtime.script(result.output, SOC, result.sdk, [(0, "read", samples[:1])])
    assert sqnr_db(actual, samples[0] + 1) > 40


class Tower(nn.Module):
    def __init__(self):
        super().__init__()
        blocks = ((nn.Linear(WIDTH, 768), nn.GELU(), nn.Linear(768, WIDTH)) for _ in range(4))
        self.blocks = nn.ModuleList(nn.Sequential(*it) for it in blocks)
        self.last, self.total = nn.Buffer(rows(2)), nn.Buffer(rows(2))

    def forward(self, x):
        self.total.copy_((self.total + x) / 2)
        y = x + self.total + self.last
        for block in self.blocks:
            y = y + block(y)
        self.last.copy_(y / 4)
        return y, x


@pytest.mark.parametrize(("precision", "parts", "db"), [("fp16", 4, 50), ("w8a16", 2, 35)])
def test_a_model_over_the_limit_is_split(stock_runtime, tmp_path, precision, parts, db):
    specs = tmp_path / "specs"
    specs.mkdir()
    (specs / "limits.yaml").write_text("- { of: graph, mib: 1, override: true }")
    torch.manual_seed(0)
    model, inputs = Tower(), [rows(2) for _ in range(4)]
    calibration = [rows(2) for _ in range(16)] if precision != "fp16" else None
    options = {"precision": precision, "calibration": calibration, "extra_specs": specs}
    result = build(export(model, (inputs[0],)), tmp_path / "m.pte", **options)
    assert result.methods[0].parts == parts
    assert not result.problems

    (plan,) = deserialize_pte_binary(result.output.read_bytes()).program.execution_plan
    assert all(it.val.sizes[-1] == WIDTH for it in plan.values if hasattr(it.val, "sizes"))
    calls = stock_runtime.call(result.output, SOC, result.sdk, *([x.numpy()] for x in inputs))
    with torch.no_grad():
        for x, outputs in zip(inputs, calls, strict=True):
            assert min(map(sqnr_db, outputs, model(x))) > db
