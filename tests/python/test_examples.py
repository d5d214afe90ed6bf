"""The scripts of examples/python, and their files in the stock runtime."""

import runpy
import sys
from pathlib import Path

import torch
from executorch.devtools.etrecord import parse_etrecord
from executorch.devtools.inspector._inspector_utils import propagate_back_debug_handle
from executorch.exir._serialize._program import deserialize_pte_binary

from models.model import as_trained
from stock_runtime import assert_close

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def assert_is_one_delegate(path):
    (method,) = deserialize_pte_binary(path.read_bytes()).program.execution_plan
    assert [delegate.id for delegate in method.delegates] == ["QnnBackend"]
    assert not method.operators


def test_mul(stock_runtime, sdk, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["mul.py", str(tmp_path)])
    runpy.run_path(EXAMPLES / "mul.py", run_name="__main__")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["etrecord.bin", "mul.pte"]

    assert_is_one_delegate(tmp_path / "mul.pte")
    x, y = torch.linspace(-2, 2, 6).reshape(3, 2), torch.linspace(1.5, -1, 6).reshape(3, 2)
    (outputs,) = stock_runtime.call(tmp_path / "mul.pte", "SAR2230P", sdk, [x, y])
    assert_close(outputs, x * y, db=30)

    record = parse_etrecord(str(tmp_path / "etrecord.bin"))
    model = record.exported_program
    assert propagate_back_debug_handle(model, record.export_graph_id, record.edge_dialect_program)
    (mul,) = model.graph.find_nodes(op="call_function", target=torch.ops.aten.mul.Tensor)
    ((instruction, delegate),) = record._delegate_map["forward"].items()
    assert delegate["name"] == "QnnBackend"
    assert list(delegate["delegate_map"].values()) == [[mul.meta["debug_handle"]]]
    assert record._debug_handle_map["forward"][instruction] == [mul.meta["debug_handle"]]


def test_deeplab_v3(stock_runtime, sdk, tmp_path):
    example = runpy.run_path(EXAMPLES / "deeplab_v3.py")
    torch.manual_seed(0)
    model = as_trained(example["Segmenter"](pretrained=False))
    image, path = torch.randn(1, 3, 224, 224), tmp_path / "deeplab_v3.pte"
    example["write_pte"](model, path)

    assert_is_one_delegate(path)
    (outputs,) = stock_runtime.call(path, "SA8295", sdk, [image])
    assert_close(outputs, model(image), db=40)
