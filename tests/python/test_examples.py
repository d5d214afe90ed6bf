"""The scripts of examples/python, and their files in the stock runtime."""

import importlib
import os
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

import torch
import transformers
from executorch.devtools.etrecord import parse_etrecord
from executorch.devtools.inspector._inspector_utils import propagate_back_debug_handle
from executorch.exir._serialize._program import deserialize_pte_binary

from models import language
from models.model import as_trained
from stock_runtime import assert_close

EXAMPLES = Path(__file__).parents[2] / "examples/python"
LAYERS = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}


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


def test_streaming(tmp_path):
    assert runpy.run_path(EXAMPLES / "streaming.py")["main"](tmp_path) < 0.02


def test_chat_with_a_small_model(tmp_path):
    model, tokenizer = language.small("llama"), language.tokenizer()
    tokenizer.chat_template = "{% for it in messages %}{{ it.content[:2] }}{% endfor %}"
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    answer = runpy.run_path(EXAMPLES / "chat.py")["main"](tmp_path, "Why?", str(tmp_path))
    (expected,), _ = language.greedy(model, torch.tensor([tokenizer.encode("BeWh")]), 2)
    assert answer.startswith("".join(language.LETTERS[it] for it in expected))


def test_whisper_at_a_small_size(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    example = importlib.import_module("whisper")
    torch.manual_seed(0)
    sizes = {"d_model": 48, "vocab_size": 40, "max_source_positions": 20}
    sizes |= {f"{side}_{key}": it for side in ("encoder", "decoder") for key, it in LAYERS.items()}
    tokens = dict.fromkeys(["pad_token_id", "bos_token_id", "decoder_start_token_id"], 1)
    config = transformers.WhisperConfig(**sizes, **tokens, eos_token_id=2)
    model = as_trained(transformers.WhisperForConditionalGeneration(config)).eval()
    features, expected = torch.randn(1, 80, 40), [1, 5]
    for _ in range(6):
        logits = model(features, decoder_input_ids=torch.tensor([expected])).logits
        expected.append(int(logits[0, -1].argmax()))

    compiled = example.write_pte(model, features, tmp_path / "whisper.pte")
    assert [len(it.state) for it in compiled.methods] == [0, 4]
    with patch.dict(os.environ):
        assert example.on_emulator(compiled, features, [1, 5], -1)[:6] == expected[2:]
