"""Shallow, narrow language models, with seeded weights."""

import torch
import transformers
from torch import Tensor, nn

from models.model import Called, Example, architecture, as_trained, in_both_forms

WORDS = 200


def bert() -> Example:
    config = transformers.BertConfig(
        vocab_size=WORDS,
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=128,
    )
    network = as_trained(transformers.BertModel(config))
    encoder = Called(network, lambda network, ids, mask: network(ids, mask).to_tuple())
    return encoder, padded_tokens()


def gpt2() -> Example:
    """Its attention is spelled out in matrix products and a softmax."""
    config = transformers.GPT2Config(
        vocab_size=WORDS, n_embd=64, n_layer=2, n_head=4, initializer_range=0.1
    )
    config._attn_implementation = "eager"
    return decoder(transformers.GPT2LMHeadModel(config))


def llama() -> Example:
    """Rotary positions, RMS norms, and two query heads for each key."""
    config = transformers.LlamaConfig(
        vocab_size=WORDS,
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        intermediate_size=128,
    )
    return decoder(transformers.LlamaForCausalLM(config))


def t5() -> Example:
    config = transformers.T5Config(
        vocab_size=WORDS, d_model=64, d_kv=16, d_ff=128, num_layers=1, num_heads=4
    )
    return translator(transformers.T5ForConditionalGeneration(config))


def bart() -> Example:
    config = transformers.BartConfig(
        vocab_size=WORDS,
        d_model=64,
        encoder_layers=1,
        decoder_layers=1,
        encoder_ffn_dim=128,
        decoder_ffn_dim=128,
    )
    return translator(transformers.BartForConditionalGeneration(config))


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(WORDS, 16)
        self.lstm = nn.LSTM(16, 24, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(48, 32, num_layers=2, batch_first=True)
        self.tags = nn.Linear(32, 9)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        read, (_, cell) = self.lstm(self.words(ids))
        read, state = self.gru(read)
        return self.tags(read), cell, state


def lstm_and_gru() -> Example:
    return Tagger(), (tokens(5),)


def decoder(network: nn.Module) -> Example:
    def logits(network: nn.Module, ids: Tensor, mask: Tensor) -> object:
        return network(ids, attention_mask=mask, use_cache=False).logits

    return Called(as_trained(network), logits), padded_tokens()


def translator(network: nn.Module) -> Example:
    def logits(network: nn.Module, ids: Tensor, mask: Tensor, written: Tensor) -> object:
        return network(ids, mask, decoder_input_ids=written, use_cache=False).logits

    return Called(as_trained(network), logits), (*padded_tokens(), tokens(7))


def tokens(length: int) -> Tensor:
    return torch.randint(WORDS, (2, length))


def padded_tokens() -> tuple[Tensor, Tensor]:
    """Two texts of unequal length, and their attention mask."""
    return tokens(12), (torch.arange(12) < torch.tensor([[12], [7]])).long()


MODELS = in_both_forms(*map(architecture, [bert, gpt2, llama, t5, bart, lstm_and_gru]))
