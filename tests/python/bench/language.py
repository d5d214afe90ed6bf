"""Language models and speech at their real sizes."""

import math
import runpy
import subprocess
import sys
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

import torch
import transformers

import qnnspec
from bench import compiling, measure
from models import language
from models.model import Called
from qnnspec.llm import _graphs, export, generate
from qnnspec.llm._export import recipe

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# In PyTorch, each of their next eight tokens leads by a logit of 0.8 or more.
PROMPTS = ["One, two, three, four,", "A B C D E", "1, 2, 3,"]
MOST_PERPLEXITY = {"w8a16": 1.05, "w4a16": 1.25}
ROWS, CACHE = 16, 128
LLAMA_1B: dict[str, Any] = {
    "vocab_size": 128_256,
    "hidden_size": 2048,
    "intermediate_size": 8192,
    "num_hidden_layers": 16,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "tie_word_embeddings": True,
}
SENTENCE = "The quick brown fox jumps over the lazy dog."
EXAMPLES = Path(__file__).parents[3] / "examples/python"


def run(folder: Path, targets: measure.Targets) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for precision in ("fp16", "w8a16", "w4a16"):
        smol(folder, precision, targets)
    long = export(SMOL, folder / "long.pte", soc=compiling.SOC, max_seq_len=1024, effort="quick")
    print(f"Cycles for a token at w8a16, with a cache of 1024: {long.cycles}")
    lengths(folder, targets)
    speech(folder, targets)
    large(folder, targets)


def smol(folder: Path, precision: str, targets: measure.Targets) -> None:
    saved = folder / f"{precision}.pt"
    timed = measure.run([sys.executable, "-m", __name__, "smol", saved])
    result = torch.load(saved, weights_only=False)
    model: Any = transformers.AutoModelForCausalLM.from_pretrained(SMOL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)
    megabytes = result.output.stat().st_size / 1e6
    print(f"SmolLM2 at {precision}: {megabytes:.1f} MB, {result.cycles} cycles", flush=True)
    targets.at_most(f"Seconds to export SmolLM2 at {precision}", timed.seconds, 600)
    targets.at_most("Its peak MiB", timed.peak_mib, 6144)
    if precision == "w8a16":
        targets.at_most("Its MB", megabytes, 175)
        targets.at_most("Its megacycles for a token", result.cycles / 1e6, 8.0)
    if precision in MOST_PERPLEXITY:
        ratio = perplexity_over_f32(model, tokenizer, result.output, precision)
        targets.at_most("Its perplexity over f32's", ratio, MOST_PERPLEXITY[precision])
    if precision != "w4a16":
        compare_tokens(model, tokenizer, result, targets)


def compare_tokens(
    model: Any, tokenizer: Any, result: qnnspec.CompileResult, targets: measure.Targets
) -> None:
    for prompt, answer in zip(PROMPTS, generate(result, PROMPTS), strict=True):
        tokens, _ = language.greedy(model.float(), torch.tensor([tokenizer.encode(prompt)]), 8)
        same = sum(a == tokenizer.decode(b) for a, b in zip(answer, tokens[0], strict=False))
        targets.at_least(f"Its greedy tokens that are PyTorch's, after {prompt!r}", same, 8)


def perplexity_over_f32(model: Any, tokenizer: Any, pte: Path, precision: str) -> float:
    """In simulation, a token at a time, on the prose of Python's built-in help."""
    paragraphs = {" ".join(it.split()) for text in topics.values() for it in text.split("\n\n")}
    prose = "\n\n".join(sorted(it for it in paragraphs if len(it) > 400 and it[0].isupper())[:40])
    tokens = torch.tensor(tokenizer.encode(prose)[: ROWS * CACHE + 1])
    steps = [(it.view(1, 1), torch.tensor([at % CACHE])) for at, it in enumerate(tokens[:-1])]

    def loss(outputs: Any, index: int) -> float:
        return float(-outputs[0].flatten().log_softmax(0)[tokens[index + 1]])

    scored = qnnspec.eval(
        _graphs.one_token(model, CACHE),
        steps,
        metric=loss,
        precision=precision,
        encodings=pte.with_suffix(".json"),
        mixed_precision=recipe(model, precision, pte.parent),
    ).metric
    assert scored is not None
    print(f"Perplexity: {math.exp(scored.quantized):.2f}, and {math.exp(scored.f32):.2f} in f32")
    return math.exp(scored.quantized - scored.f32)


def lengths(folder: Path, targets: measure.Targets) -> None:
    name, sizes = "distilbert/distilbert-base-uncased", (16, 32, 64)
    network = transformers.AutoModel.from_pretrained(name)
    model = Called(network, lambda network, ids: network(ids).last_hidden_state).eval()
    tokens = torch.tensor([transformers.AutoTokenizer.from_pretrained(name).encode(SENTENCE * 9)])
    dynamic = (({1: torch.export.Dim("length", min=2, max=512)},),)
    program = torch.export.export(model, (tokens[:, :20].clone(),), dynamic_shapes=dynamic)
    shapes = {f"of_{it}": {"inputs_0": (1, it)} for it in sizes}
    for precision in ("fp16", "w8a16"):
        samples = [tokens[:, at : at + 40] for at in range(0, 48, 6)]
        options: dict[str, Any] = {"soc": compiling.SOC, "precision": precision}
        options |= {"calibration": samples} if precision != "fp16" else {}
        one = qnnspec.compile(program, folder / "one.pte", shape="f:inputs_0=1x64", **options)
        three = qnnspec.compile(program, folder / "three.pte", shape=shapes, **options)
        ratio = three.output.stat().st_size / one.output.stat().st_size
        targets.at_most(f"DistilBERT at three lengths over one, at {precision}", ratio, 1.1)
        worst = min(it.verification.sqnr_db if it.verification else 0 for it in three.methods)
        targets.at_least("Its worst method's dB", worst, 28)


def speech(folder: Path, targets: measure.Targets) -> None:
    recording, script = folder / "speech.wav", EXAMPLES / "whisper.py"
    subprocess.run(["espeak-ng", "-s", "140", "-w", recording, SENTENCE], check=True)
    heard = measure.run([sys.executable, script, folder, recording]).stdout.splitlines()[-1]
    example = runpy.run_path(str(script))
    processor = transformers.WhisperProcessor.from_pretrained(example["MODEL"])
    model = transformers.WhisperForConditionalGeneration.from_pretrained(example["MODEL"])
    tokens = model.generate(example["features_of"](recording, processor), language="en")
    expected = processor.batch_decode(tokens, skip_special_tokens=True)[0]
    print(f"Whisper: {heard!r}, and in PyTorch {expected!r}")
    targets.at_least("Whisper's transcript is PyTorch's", heard == expected, 1)


def large(folder: Path, targets: measure.Targets) -> None:
    timed = measure.run([sys.executable, "-m", __name__, "large", folder / "large.pte"])
    targets.at_most("Seconds to compile a model of Llama 3.2 1B's shape", timed.seconds, 900)
    targets.at_most("Its peak MiB", timed.peak_mib, 12 * 1024)


def export_smol(saved: Path) -> None:
    precision, pte, encodings = saved.stem, saved.with_suffix(".pte"), saved.with_suffix(".json")
    result = export(SMOL, pte, soc=compiling.SOC, precision=precision, save_encodings=encodings)
    torch.save(result, saved)


def export_large(pte: Path) -> None:
    config = transformers.LlamaConfig(**LLAMA_1B)
    model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    print(export(model, pte, soc=compiling.SOC, precision="w4a16", effort="quick"), file=sys.stderr)


if __name__ == "__main__":
    {"smol": export_smol, "large": export_large}[sys.argv[1]](Path(sys.argv[2]))
