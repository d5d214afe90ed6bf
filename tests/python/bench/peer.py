"""python -m bench.peer FOLDER SOC PRECISION OUT.pte: ExecuTorch's own Qualcomm flow."""

import sys
from pathlib import Path

import torch
from executorch.backends.qualcomm.quantizer.quantizer import QnnQuantizer, QuantDtype
from executorch.backends.qualcomm.serialization.qc_schema import QcomChipset
from executorch.backends.qualcomm.utils import utils
from safetensors.torch import load_file
from torchao.quantization import pt2e
from torchao.quantization.pt2e import quantize_pt2e

folder, soc, precision, output = Path(sys.argv[1]), QcomChipset[sys.argv[2]], *sys.argv[3:]
program = torch.export.load(folder / "model.pt2")
module = program.module()


def sample(path: Path) -> tuple[torch.Tensor, ...]:
    tensors = load_file(path)
    return tuple(tensors[str(name)] for name in program.graph_signature.user_inputs)


if precision != "fp16":
    # These are the defaults of ExecuTorch's example scripts.
    quantizer = QnnQuantizer(soc_model=soc)
    quantizer.set_default_quant_config(
        {"w8a8": QuantDtype.use_8a8w, "w8a16": QuantDtype.use_16a8w}[precision],
        is_conv_per_channel=True,
        act_observer=pt2e.MovingAverageMinMaxObserver,
    )
    module = quantize_pt2e.prepare_pt2e(module, quantizer)
    with torch.no_grad():
        for path in sorted(folder.glob("calibration/*")):
            module(*sample(path))
    module = quantize_pt2e.convert_pt2e(module)

options = utils.generate_htp_compiler_spec(use_fp16=precision == "fp16")
specs = utils.generate_qnn_executorch_compiler_spec(soc, options)
edge = utils.to_edge_transform_and_lower_to_qnn(module, sample(folder / "input.safetensors"), specs)
Path(output).write_bytes(edge.to_executorch().buffer)
