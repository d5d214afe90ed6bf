"""The inputs and outputs of quantized models: codes, camera frames, and joined outputs."""

import json
from itertools import product

import pytest
import torch
from safetensors.torch import save_file
from torch import nn

import qnnspec as package
from models.model import Called, Model, below, normal, of_function, sqnr_db
from models.vendor_faults import PADDED_LAYER

SOC = "SAR2230P"
CODES = {"u8": torch.uint8, "u16": torch.uint16}


def build(exported, soc=SOC, suffix=".pte", **options):
    if options.get("precision") and "encodings" not in options:
        options["calibration"] = exported.input
    return package.compile(exported.model, exported.model.with_suffix(suffix), soc=soc, **options)


def to_codes(tensor, end):
    if end.scale is None:
        return tensor
    codes = (tensor.float() / end.scale + end.zero_point).round()
    return codes.clamp(0, torch.iinfo(CODES[end.dtype]).max).to(CODES[end.dtype])


def in_the_runtime(stock_runtime, result, exported, soc=SOC):
    """The outputs as floats, converted as an app would."""
    inputs = [to_codes(*it).numpy() for it in zip(exported.inputs, result.inputs, strict=True)]
    (outputs,) = stock_runtime.call(result.output, soc, result.sdk, inputs)
    reals = []
    for output, end in zip(outputs, result.outputs, strict=True):
        assert output.shape == end.shape
        assert end.scale is None or output.dtype == CODES[end.dtype]
        reals.append(output if end.scale is None else (output.float() - end.zero_point) * end.scale)
    return reals


def worst_db(outputs, exported):
    return min(sqnr_db(*it) for it in zip(outputs, exported.expected.values(), strict=True))


def dtypes(ends):
    return [end.dtype for end in ends]


def odd_ends(x, returned, _unused, number, wide, index, half):
    twice = x.tanh()
    others = number * 2, wide + 1, x[index], index + 1, half * 2, torch.arange(4.0), x[:0]
    return twice, twice, returned, x, *others


ODD_ENDS = of_function(
    "odd_ends",
    odd_ends,
    *(normal(4, 8), normal(16), normal(3), normal(), normal(2, 2, 2, 3, 2, 2), below(4, 5)),
    lambda: torch.randn(16).half(),
)


@pytest.mark.parametrize(("precision", "code", "db"), [("w8a8", "u8", 33), ("w8a16", "u16", 60)])
def test_every_kind_of_end_is_codes(stock_runtime, tmp_path, precision, code, db):
    exported = ODD_ENDS.export(tmp_path)
    result = build(exported, precision=precision, quantized_io=True)
    assert dtypes(result.inputs) == [code] * 5 + ["i64", code]
    assert dtypes(result.outputs) == [code] * 7 + ["i64", code, code, "f32"]
    assert result.verification.sqnr_db >= db
    assert not result.problems
    assert worst_db(in_the_runtime(stock_runtime, result, exported), exported) >= db

    (method,) = package.inspect(result.output).methods
    assert (method.inputs, method.outputs[:-1]) == (result.inputs, result.outputs[:-1])
    assert worst_db(map(torch.tensor, package.run(result.output, exported.input)), exported) >= db


def two_layers():
    layers = nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Conv2d(8, 4, 3))
    return layers, (torch.randn(1, 3, 8, 8),)


TWO_LAYERS = Model("two_layers", two_layers)


def test_run_converts_as_an_app_would(qnnspec, tmp_path):
    exported = TWO_LAYERS.export(tmp_path)
    options = {"soc": SOC, "precision": "w8a8", "calibration": exported.input}
    (floats,) = package.run(exported.model, exported.input, quantized_io=True, **options)
    assert worst_db([torch.tensor(floats)], exported) > 30
    result = build(exported, suffix=".bin", precision="w8a8", quantized_io=True)
    codes = {exported.input_names[0]: to_codes(exported.inputs[0], result.inputs[0])}
    save_file(codes, tmp_path / "codes.safetensors")
    for input in exported.input, tmp_path / "codes.safetensors":
        assert package.run(result.output, input)[0].tolist() == floats.tolist()
    assert not package.debug(exported.model, exported.input, quantized_io=True, **options).problems

    files = "--input", exported.input, "--output", tmp_path / "y.npz"
    assert "is compiled" in qnnspec("run", result.output, *files, "--quantized-io", status=2).stderr


@pytest.mark.parametrize(
    ("module", "precision", "ends"),
    [("0", "w8a16", ["u16", "u8"]), ("2", "w8a16", ["u8", "u16"]), ("2", "fp16", ["u8", "f32"])],
)
def test_codes_have_the_width_of_their_layer(tmp_path, module, precision, ends):
    exported, mixed = TWO_LAYERS.export(tmp_path), tmp_path / "mixed.yaml"
    mixed.write_text(f"overrides: [{{ module: '{module}', precision: {precision} }}]")
    result = build(exported, "SM8750", precision="w8a8", mixed_precision=mixed, quantized_io=True)
    assert dtypes(result.inputs + result.outputs) == ends
    assert result.verification.sqnr_db > 30
    assert ["`output_0`" in it.message for it in result.problems] == [True] * ends.count("f32")


def test_fp16_has_no_codes(tmp_path):
    result = build(TWO_LAYERS.export(tmp_path), "SM8750", quantized_io=True)
    assert dtypes(result.inputs + result.outputs) == ["f32", "f32"]
    assert ["changes nothing" in it.message for it in result.problems] == [True]


def test_codes_outlast_a_repair(stock_runtime, tmp_path):
    exported = PADDED_LAYER.model.export(tmp_path)
    result = build(exported, precision="w8a8", quantized_io=True, no_workarounds=True)
    assert result.verification.repairs
    assert dtypes(result.inputs + result.outputs) == ["u8", "u8"]
    assert worst_db(in_the_runtime(stock_runtime, result, exported), exported) > 30


MEAN = torch.tensor([123.7, 116.3, 103.5]).view(3, 1, 1)
STD = torch.tensor([58.4, 57.1, 57.4]).view(3, 1, 1)
NHWC, NCHW = (1, 16, 12, 3), (2, 3, 12, 16)
FRAMES = {
    "per_channel": (NHWC, lambda x: (x.permute(0, 3, 1, 2).float() - MEAN) / STD),
    "in_steps": (NCHW, lambda x: (x.to(torch.float32) / 255 - MEAN / 255) * (255 / STD)),
    "before_permute": (NHWC, lambda x: (x / 127.5 - 1).permute(0, 3, 1, 2)),
    "reversed": (NHWC[1:], lambda x: (x.flip(-1).permute(2, 0, 1)[None].float() - MEAN) / STD),
}


def on_frames(shape, normalize):
    def make():
        network = Called(nn.Conv2d(3, 8, 3, padding=1), lambda layer, x: layer(normalize(x)))
        return network, (torch.randint(256, shape, dtype=torch.uint8),)

    return Model("frame", make)


def quantized_ops(path):
    names = (tensor["name"] for tensor in json.loads(path.read_text())["tensors"])
    return {name.split("/")[-1].split("#")[0] for name in names}


@pytest.mark.parametrize(("precision", "db"), [("w8a8", 37), ("w8a16", 44)])
@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_takes_no_arithmetic(stock_runtime, tmp_path, frame, precision, db):
    exported, saved = on_frames(*FRAMES[frame]).export(tmp_path), tmp_path / "encodings.json"
    result = build(exported, precision=precision, save_encodings=saved)
    assert "BytesAsCodes" in quantized_ops(saved)
    assert not any(op.startswith("ElementWise") for op in quantized_ops(saved))
    assert not result.problems
    assert worst_db(in_the_runtime(stock_runtime, result, exported), exported) > db
    (exact,) = package.run(exported.model, exported.input, backend="cpu")
    assert worst_db([torch.tensor(exact)], exported) > 110


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_keeps_its_accuracy_in_fp16(stock_runtime, tmp_path, frame):
    exported = on_frames(*FRAMES[frame]).export(tmp_path)
    result = build(exported, soc="SM8750")
    assert not result.verification.repairs
    assert worst_db(in_the_runtime(stock_runtime, result, exported, "SM8750"), exported) > 58


def test_a_shift_for_each_pixel_is_not_taken_for_a_channels(tmp_path):
    image = torch.arange(12 * 16.0).view(12, 16)
    exported = on_frames(NCHW, lambda x: x.float() - image).export(tmp_path)
    (exact,) = package.run(exported.model, exported.input, backend="cpu")
    assert worst_db([torch.tensor(exact)], exported) > 110


def detector(returned):
    """Boxes up to 640 and scores up to 1, with 4 and 6 columns."""

    def call(layers, x):
        return returned(torch.cat([layers[0](x).sigmoid() * 640, layers[1](x).sigmoid()], -1))

    def make():
        layers = nn.ModuleList([nn.Linear(8, 4), nn.Linear(8, 6)])
        return Called(layers, call), (torch.randn(2, 16, 8),)

    return Model("detector", make)


# What is returned, and how the scores are found in that.
DETECTORS = {
    "joined": (lambda y: y, lambda outputs: outputs[0][..., 4:]),
    "moved": (lambda y: y.transpose(1, 2).reshape(20, 16), lambda outputs: outputs[0][4:10]),
    "halved": (lambda y: y.flatten(0, 1).half(), lambda outputs: outputs[0][:, 4:]),
    "split": (lambda y: y.split([4, 6], -1), lambda outputs: outputs[1]),
}


@pytest.mark.parametrize(
    ("form", "soc", "precision"),
    [
        *product(["joined"], ["SM8750", SOC], ["w8a8", "w8a16"]),
        *product(["moved", "halved"], ["SM8750", SOC], ["w8a8"]),
        ("split", SOC, "w8a16"),
    ],
)
def test_scores_outlast_their_join_with_boxes(tmp_path, form, soc, precision):
    returned, scores = DETECTORS[form]
    exported, saved = detector(returned).export(tmp_path), tmp_path / "encodings.json"
    result = build(exported, soc, precision=precision, save_encodings=saved)
    outputs = list(map(torch.tensor, package.run(result.output, exported.input)))
    db = sqnr_db(scores(outputs), scores(list(exported.expected.values())))
    is_limited = soc == SOC and form != "split"
    assert db > (43 if is_limited else {"w8a8": 47, "w8a16": 58}[precision])
    assert worst_db(outputs, exported) > 40
    assert [it.node for it in result.problems] == ["cat"] * (is_limited and precision == "w8a16")

    first = result.output.read_bytes()
    assert build(exported, soc, precision=precision, encodings=saved).output.read_bytes() == first


@pytest.mark.parametrize(("quantized_io", "dtype"), [(False, "f32"), (True, "u16")])
def test_a_wide_join_runs_in_the_stock_runtime(stock_runtime, tmp_path, quantized_io, dtype):
    exported = detector(lambda y: y).export(tmp_path)
    result = build(exported, "SM8750", precision="w8a8", quantized_io=quantized_io)
    assert dtypes(result.outputs) == [dtype]
    (output,) = in_the_runtime(stock_runtime, result, exported, "SM8750")
    assert sqnr_db(output[..., 4:], exported.expected["output_0"][..., 4:]) > 40


def test_parts_of_one_size_are_joined_as_they_are(tmp_path):
    model = of_function("joined", lambda x: torch.cat([x.tanh(), x.sigmoid()]), normal(4, 8))
    result = build(model.export(tmp_path), "SM8750", precision="w8a8", quantized_io=True)
    assert dtypes(result.outputs) == ["u8"]
    assert not result.problems


def test_quick_effort_leaves_a_join_in_one_encoding(tmp_path):
    exported = detector(lambda y: y).export(tmp_path)
    result = build(exported, precision="w8a8", quantized_io=True, effort="quick")
    assert dtypes(result.outputs) == ["u8"]
