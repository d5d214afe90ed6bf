"""A model of each of some families of transformers.

Each has its default configuration, but for sizes: most defaults have billions of weights.
"""

import inspect
from functools import partial
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

from census.vision import Families
from models.model import Called, Example

ENCODERS = """albert bert big_bird camembert canine convbert data2vec-text deberta deberta-v2
distilbert electra ernie fnet layoutlm longformer megatron-bert mobilebert modernbert
mpnet nystromformer rembert roberta roformer squeezebert xlm xlm-roberta xlnet"""
DECODERS = """biogpt bloom codegen cohere ctrl falcon gemma gemma2 gemma3_text glm gpt2 gpt_bigcode
gpt_neo gpt_neox gptj granite lfm2 llama mamba mistral mixtral mpt olmo olmo2 opt
persimmon phi phi3 qwen2 qwen3 qwen3_moe rwkv smollm3 stablelm starcoder2 xglm"""
ENCODER_DECODERS = "bart blenderbot longt5 m2m_100 marian mbart mt5 pegasus t5"
VISION = """beit bit clip convnext convnextv2 cvt deit dinov2 dinov3_vit dpt efficientnet focalnet
glpn hiera levit mobilenet_v2 mobilevit poolformer pvt regnet resnet segformer siglip swin swinv2
vit yolos"""
AUDIO = """audio-spectrogram-transformer hubert moonshine sew speech_to_text wav2vec2
wav2vec2-conformer wavlm whisper"""

TOKENS = 16
MOST_WEIGHTS = 40e6
DEPTHS = ("num_hidden_layers", "encoder_layers", "decoder_layers", "num_decoder_layers")
DEPTH = 2
VOCABULARY = 1024
WIDTHS = """hidden_size intermediate_size moe_intermediate_size ffn_dim encoder_ffn_dim
decoder_ffn_dim dff d_inner word_embed_proj_dim attention_hidden_size"""
HEADS = "num_attention_heads num_key_value_heads encoder_attention_heads decoder_attention_heads"


def of_transformers() -> Families:
    names = " ".join((ENCODERS, DECODERS, ENCODER_DECODERS, VISION, AUDIO)).split()
    return {name: partial(build, name) for name in names}


def build(family: str) -> Example:
    config = transformers.AutoConfig.for_model(family)
    parts = [getattr(config, name) for name in config.sub_configs if getattr(config, name)]
    for part in parts or [config]:
        shorten(part)
    if weights(config) > MOST_WEIGHTS:
        for part in parts or [config]:
            narrow(part)
    network = transformers.AutoModel.from_config(config)
    inputs = inputs_of(network)

    def call(network: nn.Module, *tensors: Tensor) -> list[Tensor]:
        outputs = network(**dict(zip(inputs, tensors, strict=True)))
        # A cache is an object, which export cannot return.
        fields = (it for it in outputs.values() if isinstance(it, Tensor | tuple))
        return [leaf for leaf in tree_leaves(list(fields)) if isinstance(leaf, Tensor)]

    return Called(network, call), tuple(inputs.values())


def weights(config: Any) -> int:
    with torch.device("meta"):
        return sum(it.numel() for it in transformers.AutoModel.from_config(config).parameters())


def settable(config: Any, names: list[str] | tuple[str, ...]) -> dict[str, int]:
    """The sizes of these names that are stored, and not computed from others."""
    stored = (config.attribute_map.get(name, name) for name in names)
    return {name: size for name in stored if isinstance(size := vars(config).get(name), int)}


def shorten(config: Any) -> None:
    is_staged = any(hasattr(config, name) for name in ("depths", "backbone_out_indices"))
    for name, depth in settable(config, () if is_staged else DEPTHS).items():
        setattr(config, name, min(depth, DEPTH))
    if vars(config).get("layer_types") and hasattr(config, "vocab_size"):
        config.layer_types = (sorted(set(config.layer_types)) * DEPTH)[:DEPTH]
    if hasattr(config, "vocab_size"):
        config.vocab_size = min(config.vocab_size or VOCABULARY, VOCABULARY)
        for name, token in settable(config, ("pad_token_id", "eos_token_id")).items():
            setattr(config, name, token % config.vocab_size)


def narrow(config: Any) -> None:
    """Takes heads away, so that each keeps its width."""
    heads = settable(config, HEADS.split())
    most = max(heads.values(), default=16)
    factor = next(it for it in (8, 4, 2, 1) if most % it == 0 and most // it >= 2)
    for name, size in (heads | settable(config, WIDTHS.split())).items():
        setattr(config, name, max(size // factor, 1))


def inputs_of(network: Any) -> dict[str, Tensor]:
    config, main = network.config, network.main_input_name
    taken = inspect.signature(network.forward).parameters
    text, vision = (getattr(config, part, config) for part in ("text_config", "vision_config"))
    inputs = {}
    if "input_ids" in taken:
        inputs["input_ids"] = torch.randint(3, getattr(text, "vocab_size", 128), (1, TOKENS))
        if "attention_mask" in taken:
            inputs["attention_mask"] = (torch.arange(TOKENS) < TOKENS - 3).long()[None]
    if "pixel_values" in taken:
        size = getattr(vision, "image_size", 224)
        inputs["pixel_values"] = torch.randn(1, 3, *([size] * 2 if isinstance(size, int) else size))
    if main == "input_values" and hasattr(config, "num_mel_bins"):
        inputs[main] = torch.randn(1, config.max_length, config.num_mel_bins)
    elif main == "input_values":
        inputs[main] = torch.randn(1, 8000)
    elif main == "input_features" and hasattr(config, "num_mel_bins"):
        inputs[main] = torch.randn(1, config.num_mel_bins, 2 * config.max_source_positions)
    elif main == "input_features":
        inputs[main] = torch.randn(1, 64, config.input_feat_per_channel)
    if "decoder_input_ids" in taken:
        inputs["decoder_input_ids"] = torch.randint(3, config.vocab_size, (1, TOKENS // 2))
    return inputs
