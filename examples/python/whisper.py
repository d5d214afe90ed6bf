"""Whisper-tiny as one file with two methods, which transcribes a recording on the emulator.

`encode` runs once, and gives the keys and values of every layer's cross-attention. `decode` takes
those with each token, and keeps its own keys and values as state.

python whisper.py OUT_DIR speech.wav
"""

import argparse
import os
import wave
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn

import qnnspec

MODEL, RATE, MOST_TOKENS = "openai/whisper-tiny", 16_000, 64
PROMPT = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]


class Encoder(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.encoder = model.get_encoder()
        attentions = (layer.encoder_attn for layer in model.get_decoder().layers)
        self.projections = nn.ModuleList(
            it for own in attentions for it in (own.k_proj, own.v_proj)
        )
        self.heads = model.config.decoder_attention_heads

    def forward(self, features: Tensor) -> list[Tensor]:
        audio = self.encoder(features).last_hidden_state
        return [
            it(audio).unflatten(-1, (self.heads, -1)).transpose(1, 2) for it in self.projections
        ]


class Decoder(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.decoder, self.head = model.get_decoder(), model.get_output_embeddings()
        heads, self.width = model.config.decoder_attention_heads, model.config.d_model
        self.cache = transformers.StaticCache(model.config, MOST_TOKENS)
        self.cache.early_initialization(1, heads, self.width // heads, torch.float32, model.device)

    def forward(self, token: Tensor, position: Tensor, *heard: Tensor) -> Any:
        layers: list[Any] = self.cache.layers
        for layer in layers:
            layer.cumulative_length.copy_(position[0])
        cross = transformers.DynamicCache(list(zip(heard[::2], heard[1::2], strict=True)))
        cache = transformers.EncoderDecoderCache(self.cache, cross)
        # With its keys and values at hand, cross-attention only asks whether there is any audio.
        audio = torch.zeros(1, 1, self.width)
        hidden = self.decoder(token, encoder_hidden_states=audio, cache=cache, use_cache=True)
        return self.head(hidden.last_hidden_state)


@torch.no_grad()
def write_pte(model: Any, features: Tensor, path: Path) -> qnnspec.CompileResult:
    encoder = Encoder(model)
    step = (torch.tensor([[model.config.decoder_start_token_id]]), torch.tensor([0]))
    step_inputs = (*step, *(it.contiguous() for it in encoder(features)))
    methods = {
        "encode": torch.export.export(encoder, (features,)),
        "decode": torch.export.export(Decoder(model), step_inputs),
    }
    samples = {"encode": [features], "decode": [step_inputs]}
    return qnnspec.compile(methods, path, soc="SM8750", input=samples, no_estimate=True)


def decode(path: Path, features: Tensor, prompt: list[int], end: int) -> list[int]:
    """What an app does."""
    from executorch.runtime import Runtime

    program = Runtime.get().load_program(path)
    encode, step = (program.load_method(name) for name in ("encode", "decode"))
    heard, tokens = encode.execute([features]), list(prompt)
    for position in range(MOST_TOKENS - 1):
        token = torch.tensor([[tokens[position]]])
        (logits,) = step.execute([token, torch.tensor([position]), *heard])
        if position == len(tokens) - 1:
            tokens.append(int(logits.argmax()))
        if tokens[-1] == end:
            break
    return tokens[len(prompt) :]


def on_emulator(compiled: qnnspec.CompileResult, *arguments: Any) -> list[int]:
    """The runtime finds the SDK by paths that are read as its process starts."""
    os.environ["QNN_SDK_ROOT"] = str(compiled.sdk_root)
    os.environ["LD_LIBRARY_PATH"] = f"{compiled.sdk_root}/lib/x86_64-linux-clang"
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(decode, compiled.output, *arguments).result()


def features_of(recording: Path, processor: Any) -> Tensor:
    with wave.open(str(recording)) as file:
        if (file.getnchannels(), file.getsampwidth()) != (1, 2):
            raise SystemExit(f"{recording}: give one channel of 16 bits")
        data, rate = bytearray(file.readframes(file.getnframes())), file.getframerate()
    samples = torch.frombuffer(data, dtype=torch.int16)[None, None] / 2**15
    samples = nn.functional.interpolate(samples, scale_factor=RATE / rate, mode="linear")
    features = processor(samples.flatten().numpy(), sampling_rate=RATE).input_features
    return torch.tensor(features)


def main(folder: Path, recording: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    processor = transformers.WhisperProcessor.from_pretrained(MODEL)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(MODEL).eval()
    features, tokenizer = features_of(recording, processor), processor.tokenizer
    compiled = write_pte(model, features, folder / "whisper.pte")
    prompt = tokenizer.convert_tokens_to_ids(PROMPT)
    tokens = on_emulator(compiled, features, prompt, tokenizer.eos_token_id)
    return str(tokenizer.decode(tokens, skip_special_tokens=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes whisper.pte, and prints a transcript.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("recording", type=Path)
    print(main(**vars(parser.parse_args())))
