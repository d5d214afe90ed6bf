"""Exports a causal model of `transformers` as it is, in f32 whatever its weights are stored as."""

import copy
from typing import Any

import torch
from torch import Tensor, nn
from torch.export import ExportedProgram
from transformers import GenerationConfig, PreTrainedModel
from transformers.integrations.executorch import TorchExportableModuleWithStaticCache

ROOT = "decoder.model"
"""The path of the model itself, among the modules of either graph."""


def one_token(model: PreTrainedModel, max_seq_len: int) -> ExportedProgram:
    """Takes a token and its position, and keeps its keys and values as state."""
    model = copy.copy(model)
    model.generation_config = GenerationConfig(use_cache=True, cache_implementation="static")
    cached = TorchExportableModuleWithStaticCache(model, batch_size=1, max_cache_len=max_seq_len)
    layers: list[Any] = cached.static_cache.layers
    for layer in layers:
        layer.keys, layer.values = layer.keys.float(), layer.values.float()
    return _export(_Step(cached), torch.zeros(1, 1, dtype=torch.long), torch.tensor([0]))


def passage(model: PreTrainedModel, length: int) -> ExportedProgram:
    """Takes so many tokens at once, and keeps nothing."""
    return _export(_Passage(model), torch.zeros(1, length, dtype=torch.long))


class _Step(nn.Module):
    def __init__(self, decoder: nn.Module) -> None:
        super().__init__()
        self.decoder = decoder

    def forward(self, input_ids: Tensor, cache_position: Tensor) -> Any:
        return _call_in_f32(self.decoder, input_ids=input_ids, cache_position=cache_position)


class _Passage(nn.Module):
    """Its modules have the paths that they have in a `_Step`."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.decoder = nn.ModuleDict({"model": model})

    def forward(self, passage: Tensor) -> Any:
        return _call_in_f32(self.decoder["model"], input_ids=passage, use_cache=False).logits


def _call_in_f32(module: nn.Module, **inputs: object) -> Any:
    """The casts are nodes, so the file keeps each weight in its own dtype."""
    weights = {name: it.float() for name, it in module.named_parameters()}
    return torch.func.functional_call(module, weights, (), inputs)


def _export(module: nn.Module, *inputs: Tensor) -> ExportedProgram:
    modes = {it: it.training for it in module.modules()}
    try:
        with torch.no_grad():
            return torch.export.export(module.eval(), inputs, strict=False)
    finally:
        for it, was_training in modes.items():
            it.training = was_training
