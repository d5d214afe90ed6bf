"""The tokens that a language model is calibrated on."""

import os
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

import torch
from torch import Tensor

from qnnspec import _tensors
from qnnspec._errors import InputError

Text: TypeAlias = str | Path | Tensor

_PASSAGE = 64
_LEAST_TOKENS, _MOST_PASSAGES = 8, 128
# Ranges come from single tokens, each of which reads every weight.
_MOST_STEPS, _LEAST_STEPS, _MOST_WEIGHTS_READ = 320, 24, 4 * 10**10
# A first token has outliers of its own, so there are several.
_LEAST_STARTS = 6


def passages(
    given: Text | Iterable[Text] | None, tokenizer: Any, model: Any, max_seq_len: int
) -> Tensor:
    """Rows of tokens. A model with no tokenizer and no tokens gets seeded ones."""
    vocabulary, length = model.get_input_embeddings().num_embeddings, min(_PASSAGE, max_seq_len)
    if given is None and (tokenizer is None or len(tokenizer) > vocabulary):
        return torch.randint(vocabulary, (24, length), generator=torch.Generator().manual_seed(0))
    texts = [given] if isinstance(given, Text) else _own(tokenizer) if given is None else given
    tokens = torch.tensor([token for it in texts for token in _tokens(it, tokenizer)])
    if len(tokens) < min(_LEAST_TOKENS, length):
        raise InputError(f"the calibration text has only {len(tokens)} tokens")
    if not 0 <= tokens.min() <= tokens.max() < vocabulary:
        raise InputError(f"the calibration text has tokens beyond the model's {vocabulary}")

    first = tokenizer("a").input_ids[:1] if tokenizer else []
    first = first if first == [getattr(tokenizer, "bos_token_id", None)] else []
    length = min(length - len(first), len(tokens))
    rows = tokens.unfold(0, length, max(length, len(tokens) // _MOST_PASSAGES))
    return torch.cat([torch.tensor(first, dtype=torch.long).expand(len(rows), -1), rows], 1)


def write(rows: Tensor, model: Any, folder: Path, effort: str | None) -> Path:
    """Each row as one sample to fit the weights on, and the starts of some as successive calls."""
    folder.mkdir()
    for at, row in enumerate(rows if effort != "quick" else []):
        _tensors.write_npz(folder / f"passage_{at:04}.npz", {"passage": row[None]})
    steps = max(_LEAST_STEPS, min(_MOST_STEPS, _MOST_WEIGHTS_READ // model.num_parameters()))
    length = min(rows.shape[1], steps // _LEAST_STARTS)
    for at in torch.linspace(0, len(rows) - 1, steps // length).long().unique().tolist():
        for position, token in enumerate(rows[at, :length]):
            step = {"input_ids": token.view(1, 1), "cache_position": torch.tensor([position])}
            _tensors.write_npz(folder / f"step_{at:04}_{position:04}.npz", step)
    return folder


def _own(tokenizer: Any) -> list[str]:
    """The first paragraphs are questions and their answers, for a model with a form for chat."""
    paragraphs = files(__package__).joinpath("calibration.txt").read_text("utf-8").split("\n\n")
    chats = [
        [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
        for question, answer in (paragraphs[:2], paragraphs[2:4])
    ]
    own = [f"{it}\n\n" for it in paragraphs]
    if not tokenizer.chat_template:
        return own
    return [tokenizer.apply_chat_template(it, tokenize=False) for it in chats] + own[4:]


def _tokens(text: Text, tokenizer: Any) -> list[int]:
    if isinstance(text, Tensor):
        return text.flatten().tolist()
    if tokenizer is None:
        raise InputError("the model has no tokenizer for the calibration text; give `tokenizer`")
    try:
        # `Path.is_file` would fail on a text that is too long for a name.
        if isinstance(text, Path) or os.path.isfile(text):  # noqa: PTH113
            text = Path(text).read_text("utf-8-sig")
    except (OSError, UnicodeError) as cause:
        raise InputError(f"{text}: cannot be read: {cause}") from cause
    return list(tokenizer(text, add_special_tokens=False, verbose=False).input_ids)
