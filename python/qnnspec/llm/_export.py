"""From a model to its file."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import transformers
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from qnnspec._commands import check, compile
from qnnspec._errors import InputError, UnsupportedError
from qnnspec._results import CompileResult
from qnnspec._signature import StrPath, is_path
from qnnspec._socs import Soc
from qnnspec._workspace import scratch_folder, staged_file
from qnnspec.llm import _graphs, _samples
from qnnspec.llm._generate import tokenizer_of
from qnnspec.llm._samples import Text

_BLOCK_SIZES = {"w4a16": 16}


def export(
    model: PreTrainedModel | StrPath,
    output: StrPath,
    *,
    soc: Soc | StrPath,
    precision: str = "w8a16",
    max_seq_len: int = 128,
    calibration: Text | Iterable[Text] | None = None,
    tokenizer: PreTrainedTokenizerBase | StrPath | None = None,
    effort: Literal["quick", "full"] | None = None,
    block_size: int | None = None,
    mixed_precision: StrPath | None = None,
    **options: Any,
) -> CompileResult:
    """Writes a `.pte` that takes one token at a time, and its tokenizer as `NAME.tokenizer.json`.

    `model` is a name on the Hugging Face Hub, a folder, or a loaded model, which is left as it is.
    `max_seq_len` counts the prompt and the answer. `calibration` is texts, the paths of text files
    or tensors of tokens. Other keywords are those of `qnnspec.compile`.
    """
    output, precision = Path(output), re.sub(r"(\d+)a(\d+)w", r"w\2a\1", precision.lower())
    if output.suffix.lower() != ".pte" or not output.parent.is_dir():
        raise InputError(f"{output}: the output must end in .pte, and be in a folder that exists")
    # Loading and exporting take long, so what is quick to refuse is tried first.
    target = {key: options.get(key) for key in ("sdk", "executorch", "extra_specs")}
    if not (verdict := check(soc=soc, precision=precision, **target)):
        raise UnsupportedError(str(verdict), verdict.problems)
    network, tokenizer = _loaded(model), _tokenizer(model, tokenizer)
    _require_length(network, max_seq_len)

    options.setdefault("no_estimate", True)
    with scratch_folder() as folder:
        if precision != "fp16" and "encodings" not in options:
            passages = _samples.passages(calibration, tokenizer, network, max_seq_len)
            options["calibration"] = _samples.write(passages, network, folder / "samples", effort)
            if effort != "quick":
                options["fit_on"] = _graphs.passage(network, passages.shape[1])
        result = compile(
            _graphs.one_token(network, max_seq_len),
            output,
            soc=soc,
            precision=precision,
            effort=effort,
            block_size=block_size or _BLOCK_SIZES.get(precision),
            mixed_precision=mixed_precision or recipe(network, precision, folder),
            constant=_constants(network, max_seq_len) | options.pop("constant", {}),
            **options,
        )
    if backend := getattr(tokenizer, "backend_tokenizer", None):
        with staged_file(tokenizer_of(output)) as staged:
            staged.write_text(backend.to_str(), encoding="utf-8")
    return result


def _loaded(model: PreTrainedModel | StrPath) -> Any:
    if is_path(model):
        try:
            return transformers.AutoModelForCausalLM.from_pretrained(model)
        except (OSError, ValueError) as cause:
            raise InputError(f"{model}: no causal language model can be loaded: {cause}") from cause
    if not isinstance(model, transformers.GenerationMixin) or model.config.is_encoder_decoder:
        raise InputError(f"a {type(model).__name__} is no causal language model of transformers")
    return model


def _tokenizer(model: Any, given: PreTrainedTokenizerBase | StrPath | None) -> Any:
    """None for a model that came with none."""
    source = given or (model if is_path(model) else model.name_or_path)
    if not source or not is_path(source):
        return source or None
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    except (OSError, ValueError) as cause:
        if given:
            raise InputError(f"{given}: no tokenizer can be loaded: {cause}") from cause
        return None
    # A folder with no tokenizer gives one that has only its special tokens.
    return tokenizer if len(tokenizer) > len(tokenizer.all_special_ids) else None


def _require_length(model: Any, max_seq_len: int) -> None:
    most = getattr(model.config.get_text_config(), "max_position_embeddings", None) or max_seq_len
    if not 2 <= max_seq_len <= most:
        raise InputError(f"max_seq_len is {max_seq_len}, and the model takes from 2 to {most}")


def _constants(model: Any, max_seq_len: int) -> dict[str, int | list[int]]:
    lengths = {"get_max_seq_len": max_seq_len, "get_max_context_len": max_seq_len}
    ends = model.generation_config.eos_token_id
    return lengths | ({} if ends is None else {"get_eos_ids": ends})


def recipe(model: Any, precision: str, folder: Path) -> Path | None:
    """The last layer's errors go straight into the logits, so it keeps 8 bits."""
    heads = (name for name, it in model.named_modules() if it is model.get_output_embeddings())
    overrides = [{"module": f"{_graphs.ROOT}.{it}", "precision": "w8a16"} for it in heads]
    if precision != "w4a16" or not overrides:
        return None
    path = folder / "recipe.yaml"
    path.write_text(json.dumps({"overrides": overrides}))
    return path
