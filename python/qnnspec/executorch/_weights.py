"""The values of the placeholders that never change."""

from torch import Tensor
from torch._subclasses.fake_tensor import FakeTensor
from torch.export import ExportedProgram

from qnnspec._eager import state_updates, weights_of
from qnnspec._signature import Tensors


def real_weights(program: ExportedProgram) -> Tensors:
    """ExecuTorch gives a partitioner fake weights, but whether a node is supported can depend on
    their values, and calibration always does. The fake mode remembers what it made each from."""
    weights = weights_of(program)
    originals: dict[int, Tensor] = {}
    for mode in {it.fake_mode for it in weights.values() if isinstance(it, FakeTensor)}:
        converter = mode.fake_tensor_converter.meta_converter
        for real, key in converter.describer.lookup_tensor.items():
            if not isinstance(real, FakeTensor) and key in converter.tensor_memo:
                originals[id(converter.tensor_memo[key])] = real
    return {
        name: originals[id(it)] if isinstance(it, FakeTensor) else it
        for name, it in weights.items()
    }


def constants(program: ExportedProgram) -> dict[str, Tensor]:
    """The weights that the model does not write to, by the names of their placeholders."""
    state = state_updates(program)
    weights = real_weights(program).items()
    return {name: it for name, it in weights if isinstance(it, Tensor) and name not in state}
