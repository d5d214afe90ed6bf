"""Language models of transformers, through ExecuTorch's own runner."""

import runpy
import sys

import pytest
import torch
from transformers.integrations.executorch import TorchExportableModuleForDecoderOnlyLM

import qnnspec
from models import language
from models.model import sqnr_db
from qnnspec.llm import export, generate

SOC = "SM8750"


def clearest(model):
    """Of many prompts, the two whose eight tokens vary and lead by most, with those."""
    prompts = torch.randint(len(language.LETTERS), (2000, 4), generator=torch.manual_seed(1))
    answers, leads = language.greedy(model, prompts, 8)
    is_telling = [len(set(it)) > 2 and max(it) < len(language.LETTERS) for it in answers.tolist()]
    best = (leads * torch.tensor(is_telling)).topk(2)
    assert best.values.min() > 0.05
    return [
        ["".join(language.LETTERS[it] for it in own[at]) for at in best.indices]
        for own in (prompts, answers)
    ]


@pytest.mark.parametrize("precision", ["fp16", "w8a16"])
@pytest.mark.parametrize("family", ["gpt2", "qwen3", "gemma2", "phi"])
def test_a_family_needs_no_code_of_its_own(family, precision, tmp_path, monkeypatch):
    monkeypatch.setenv("MALLOC_PERTURB_", "190")
    model = language.small(family)
    prompts, answers = clearest(model)
    options = {"precision": precision, "max_seq_len": 16, "tokenizer": language.tokenizer()}
    result = export(model, tmp_path / "m.pte", soc=SOC, **options)
    assert len(result.state) == 4
    assert list(map("".join, generate(result, prompts))) == answers
    assert model.generation_config.cache_implementation is None


def test_bf16_weights_are_computed_in_f32_and_get_blocks(tmp_path):
    model, saved = language.small("llama").bfloat16().train(), tmp_path / "e.json"
    options = {"precision": "w4a16", "max_seq_len": 16, "save_encodings": saved}
    result = export(model, tmp_path / "m.pte", soc=SOC, **options)
    assert (model.dtype, model.training) == (torch.bfloat16, True)
    assert '"block_size":16' in saved.read_text()
    tokens = torch.arange(10)[None]
    calls = qnnspec.run(
        result.output, [(tokens[:, at, None], tokens[0, at, None]) for at in range(10)]
    )
    assert (
        sqnr_db(torch.cat([it for (it,) in calls], 1), model.float()(tokens).logits.detach()) > 12
    )


def test_the_command_takes_a_folder_and_prints_tokens(tmp_path, monkeypatch, capsys):
    model = language.small("llama")
    model.save_pretrained(tmp_path)
    language.tokenizer().save_pretrained(tmp_path)
    text = tmp_path / "own.txt"
    text.write_bytes(b"\xef\xbb\xbf" + (language.LETTERS + language.LETTERS[::-3]).encode() * 3)
    (prompt, _), (answer, _) = clearest(model)
    arguments = [tmp_path, "-o", tmp_path / "m.pte", "--soc", SOC, "--calibration", text]
    arguments += ["--max-seq-len", 16, "--prompt", prompt, "--tokens", 3]
    monkeypatch.setattr(sys, "argv", ["llm", *map(str, arguments)])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module("qnnspec.llm", run_name="__main__")
    assert capsys.readouterr().out.endswith(f"\n{prompt}{answer[:3]}\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_seq_len": 5000}, "the model takes from 2 to 1024"),
        ({"calibration": "some text"}, "has no tokenizer"),
        ({"calibration": torch.arange(999)}, "beyond the model's 63"),
        ({"calibration": torch.arange(3)}, "only 3 tokens"),
        ({"precision": "w3a3"}, "w3a3"),
        ({"model": torch.nn.ReLU()}, "no causal language model"),
    ],
)
def test_a_mistake_is_refused_before_the_work(tmp_path, options, message):
    with pytest.raises(qnnspec.InputError, match=message):
        export(**{"model": language.small("gpt2")} | options, output=tmp_path / "m.pte", soc=SOC)
    assert not list(tmp_path.iterdir())


def test_the_exports_of_transformers_itself_are_taken(tmp_path):
    """They are strict, and their methods share a cache."""
    model, tokens = language.small("llama"), torch.arange(6)[None]
    model.generation_config.cache_implementation = "static"
    length = torch.export.Dim("length", min=1, max=15)
    program = TorchExportableModuleForDecoderOnlyLM(model, 1, 16).export(
        input_ids=tokens[:, :3].clone(),
        cache_position=torch.arange(3),
        dynamic_shapes={"input_ids": {1: length}, "cache_position": {0: length}},
    )
    # A sample is cut to its first tokens, so `decode` sees only the positions where one starts.
    samples = [
        {"input_ids": tokens + 7 * text + start, "cache_position": tokens[0] + start}
        for text in range(4)
        for start in range(8)
    ]
    result = qnnspec.compile(
        program,
        tmp_path / "m.pte",
        soc=SOC,
        shape=["prefill:input_ids=1x4", "decode:input_ids=1x1"],
        precision="w8a16",
        calibration=samples,
        no_share_weights=True,
        no_estimate=True,
    )
    assert result.methods[0].state == result.methods[1].state
    assert any("share_memory_arenas" in it.fix for it in result.problems)
    steps = [(tokens[:, at, None], tokens[0, at, None]) for at in range(6)]
    logits = torch.cat([it for (it,) in qnnspec.run(result.output, steps, method="decode")], 1)
    assert sqnr_db(logits, model(tokens, use_cache=False).logits.detach()) > 28
