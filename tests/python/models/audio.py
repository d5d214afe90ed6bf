"""Shallow, narrow speech models, with seeded weights."""

import torch
import transformers
from torch import Tensor, nn

from models.model import Called, Example, architecture, as_trained, in_both_forms
from models.text import WORDS, tokens


def wav2vec2() -> Example:
    config = transformers.Wav2Vec2Config(
        hidden_size=64,
        num_hidden_layers=1,
        num_attention_heads=4,
        intermediate_size=128,
        conv_dim=(32,) * 7,
    )
    network = as_trained(transformers.Wav2Vec2ForCTC(config))
    return Called(network, lambda network, sound: network(sound).logits), (torch.randn(1, 8000),)


def whisper() -> Example:
    config = transformers.WhisperConfig(
        vocab_size=WORDS,
        pad_token_id=0,
        d_model=48,
        encoder_layers=1,
        decoder_layers=1,
        encoder_ffn_dim=96,
        decoder_ffn_dim=96,
        max_source_positions=30,
    )

    def logits(network: nn.Module, mel: Tensor, written: Tensor) -> object:
        return network(mel, decoder_input_ids=written, use_cache=False).logits

    network = as_trained(transformers.WhisperForConditionalGeneration(config))
    return Called(network, logits), (torch.randn(2, 80, 60), tokens(7))


MODELS = in_both_forms(*map(architecture, [wav2vec2, whisper]))
