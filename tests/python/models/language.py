"""Small random language models of several families, and what PyTorch makes of a prompt."""

import string
from typing import Any

import tokenizers
import torch
import transformers

from models.model import as_trained

LETTERS = string.ascii_letters + string.digits
_SIZES = {
    "vocab_size": len(LETTERS) + 1,
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "bos_token_id": len(LETTERS),
    "eos_token_id": len(LETTERS),
    "pad_token_id": len(LETTERS),
}
_GROUPED = {"intermediate_size": 128, "num_key_value_heads": 2, "head_dim": 16}
FAMILIES: dict[str, dict[str, Any]] = {
    "gpt2": {},
    "llama": _GROUPED,
    "qwen3": _GROUPED,
    "gemma2": _GROUPED | {"sliding_window": 6},
    "phi": {"intermediate_size": 128},
}


def small(family: str) -> Any:
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **_SIZES, **FAMILIES.get(family, _GROUPED))
    model: Any = as_trained(transformers.AutoModelForCausalLM.from_config(config)).eval()
    # GPT-2's layers are no `nn.Linear`, and would stay so small that it repeats its input.
    for layer in model.modules():
        if isinstance(layer, transformers.Conv1D):
            layer.weight.data.normal_(std=layer.nx**-0.5)
    # So would Gemma, whose embeddings are scaled up to outweigh random layers.
    embeddings = model.get_input_embeddings()
    embeddings.weight.data /= getattr(embeddings, "embed_scale", 1)
    return model


def tokenizer() -> Any:
    """A token for each letter."""
    vocabulary = {it: at for at, it in enumerate([*LETTERS, "<|end|>"])}
    letters = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    letters.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    letters.decoder = tokenizers.decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=letters, eos_token="<|end|>")


@torch.no_grad()
def greedy(model: Any, prompts: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row's next tokens, and the least lead of one, in deviations of the logits."""
    tokens, leads = prompts, []
    for _ in range(count):
        logits = model(tokens, use_cache=False).logits[:, -1]
        best = logits.topk(2)
        leads.append((best.values[:, 0] - best.values[:, 1]) / logits.std(-1))
        tokens = torch.cat([tokens, best.indices[:, :1]], 1)
    return tokens[:, -count:], torch.stack(leads).amin(0)
