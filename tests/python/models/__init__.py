"""Models that the Python tier exports and runs through the `qnnspec` binary.

To add a list, write a module with a `MODELS` like those here, and name it in `LISTS`.
"""

from models import audio, beyond_tensors, first_ops, text, view_writes, vision
from models.model import Model

LISTS = [
    first_ops.MODELS,
    view_writes.MODELS,
    beyond_tensors.MODELS,
    vision.MODELS,
    text.MODELS,
    audio.MODELS,
]

MODELS: dict[str, Model] = {model.name: model for models in LISTS for model in models}
if len(MODELS) != sum(map(len, LISTS)):
    raise ValueError("two models have one name")
