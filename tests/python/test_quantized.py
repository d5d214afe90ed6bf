"""Quantized models on the emulator: calibrated here, mixed, and quantized already by PT2E."""

import json

import pytest
import torch
from safetensors.torch import load_file
from torch import nn
from torchao.quantization import pt2e
from torchao.quantization.pt2e import quantize_pt2e, quantizer

from models.model import Model, normal, of_function, sqnr_db


def run(qnnspec, exported, backend, *flags, status=0):
    output = exported.model.with_name("output.safetensors")
    files = ("--input", exported.input, "--output", output)
    done = qnnspec("run", exported.model, "--backend", backend, *files, *flags, status=status)
    return done if status else sqnr_db(load_file(output)["output_0"], exported.expected["output_0"])


def small_net():
    layers = (nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 6 * 6, 10))
    return nn.Sequential(*layers), (torch.randn(4, 3, 8, 8),)


def test_mul_at_w8a8_runs_in_the_stock_runtime_without_fp16(stock_runtime, tmp_path):
    exported = of_function("mul", torch.mul, normal(3, 2), normal(3, 2)).export(tmp_path)
    flags = ("--precision", "w8a8", "--calibration", exported.input)
    stock_runtime.check(exported, "SAR2230P", *flags, db=22)


@pytest.mark.parametrize(
    ("precision", "db"), [("w8a8", 25), ("w8a16", 40), ("w16a16", 55), ("w4a16", 15)]
)
def test_the_emulator_and_its_simulation_reach_the_precision(qnnspec, tmp_path, precision, db):
    exported = Model("net", small_net).export(tmp_path)
    flags = ("--soc", "SAR2230P", "--precision", precision, "--calibration", exported.input)
    assert run(qnnspec, exported, "htp", *flags) >= db
    assert run(qnnspec, exported, "cpu", *flags) >= db


@pytest.mark.parametrize("wider", ["w16a16", "fp16"])
def test_a_wider_module_is_more_exact(qnnspec, tmp_path, wider):
    exported = Model("net", small_net).export(tmp_path)
    overrides = tmp_path / "mixed.yaml"
    overrides.write_text(f"overrides: [{{ module: '3', precision: {wider} }}]")
    flags = ("--soc", "SM8750", "--precision", "w4a16", "--calibration", exported.input)
    plain = run(qnnspec, exported, "htp", *flags)
    assert run(qnnspec, exported, "htp", *flags, "--mixed-precision", overrides) > plain + 1


class LayerQuantizer(quantizer.Quantizer):
    """Quantizes what goes into each layer and what comes out, with weights per channel."""

    def __init__(self, dtype, low, high, wrap):
        super().__init__()
        observer = wrap(pt2e.MovingAverageMinMaxObserver)
        self.activation = quantizer.QuantizationSpec(
            dtype, observer, low, high, torch.per_tensor_affine
        )
        observer = wrap(pt2e.MovingAveragePerChannelMinMaxObserver)
        self.weight = quantizer.QuantizationSpec(
            torch.int8, observer, -100, 100, torch.per_channel_symmetric, ch_axis=0
        )

    def annotate(self, model):
        aten = torch.ops.aten
        for node in model.graph.nodes:
            if node.target in (aten.conv2d.default, aten.linear.default):
                inputs = {node.args[0]: self.activation, node.args[1]: self.weight}
                node.meta["quantization_annotation"] = quantizer.QuantizationAnnotation(
                    inputs, self.activation, _annotated=True
                )
        return model

    def validate(self, model):
        pass


def converted(dtype, low, high, *, qat=False):
    def build():
        net, inputs = small_net()
        graph = torch.export.export(net.eval(), inputs).module()
        fake = lambda observer: pt2e.FakeQuantize.with_args(observer=observer)  # noqa: E731
        prepare = quantize_pt2e.prepare_qat_pt2e if qat else quantize_pt2e.prepare_pt2e
        observed = prepare(graph, LayerQuantizer(dtype, low, high, fake if qat else lambda o: o))
        # Half the usual size, so that the model clips, and only its own scales give its results.
        observed(inputs[0] / 2)
        model = quantize_pt2e.convert_pt2e(observed)
        pt2e.allow_exported_model_train_eval(model)
        return model, inputs

    return Model("converted", build)


@pytest.mark.parametrize(
    ("model", "precision"),
    [
        (converted(torch.int8, -128, 127), "w8a8"),
        (converted(torch.uint8, 0, 127), "w8a8"),
        (converted(torch.uint8, 0, 255, qat=True), "w8a8"),
        (converted(torch.int32, 0, 65535), "w8a16"),
    ],
)
def test_a_pt2e_model_keeps_its_scales_and_needs_no_calibration(
    qnnspec, tmp_path, model, precision
):
    exported = model.export(tmp_path)
    saved = tmp_path / "encodings.json"
    flags = ("--soc", "SAR2230P", "--precision", precision, "--save-encodings", saved)
    assert run(qnnspec, exported, "cpu", *flags) >= 45
    assert run(qnnspec, exported, "htp", *flags) >= 35

    ours = [entry["scale"] for entry in json.loads(saved.read_text())["tensors"]]
    nodes = torch.export.load(exported.model).graph.nodes
    theirs = [node.args[1] for node in nodes if ".quantize_per_tensor" in str(node.target)]
    assert theirs
    assert all(pytest.approx(scale) in ours for scale in theirs)


def test_a_16_bit_model_is_refused_at_w8a8(qnnspec, tmp_path):
    exported = converted(torch.int32, 0, 65535).export(tmp_path)
    done = run(qnnspec, exported, "cpu", "--precision", "w8a8", status=1)
    assert "w8a16" in done.stderr


def test_a_pt2e_model_keeps_its_blocks(stock_runtime, tmp_path):
    from executorch.backends.qualcomm.quantizer.quantizer import QnnQuantizer, QuantDtype

    def build():
        layer = nn.Conv2d(64, 32, 1).eval()
        # With one scale for a channel, the small block would be lost.
        layer.weight.data[:, :32] *= 8
        x = torch.randn(1, 64, 4, 4) * torch.tensor([1 / 8] * 32 + [1] * 32).view(64, 1, 1)
        blocks = QnnQuantizer()
        blocks.set_default_quant_config(QuantDtype.use_16a4w_block, is_conv_per_channel=True)
        blocks.set_block_size_map({"conv2d": (1, 32, 1, 1)})
        observed = quantize_pt2e.prepare_pt2e(torch.export.export(layer, (x,)).module(), blocks)
        observed(x)
        model = quantize_pt2e.convert_pt2e(observed)
        pt2e.allow_exported_model_train_eval(model)
        return model, (x,)

    exported = Model("blocks", build).export(tmp_path)
    stock_runtime.check(exported, "SM8750", "--precision", "w4a16", db=20)
