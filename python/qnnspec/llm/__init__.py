"""A causal language model of `transformers`, as a file for ExecuTorch's `TextLLMRunner`."""

from qnnspec.llm._export import export
from qnnspec.llm._generate import generate

__all__ = ["export", "generate"]
