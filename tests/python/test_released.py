"""A program written against the package of release b37b203. Later releases may only add to it."""

import inspect
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import qnnspec as package
from models.model import sqnr_db
from qnnspec import executorch

STORED = Path(__file__).parents[1] / "released/b37b203"
DECODER = STORED / "models/decoder"

TARGET = "soc sdk sdk_root precision calibration range_method mixed_precision"
CPU = "cpu_nodes cpu_ops cpu_modules"
KEYWORDS = {
    package.check: "soc sdk precision mixed_precision",
    package.compile: f"{TARGET} encodings save_encodings",
    package.run: f"{TARGET} backend encodings save_encodings",
    package.debug: f"{TARGET} encodings metric threshold output dump",
    executorch.lower: f"{TARGET} {CPU} cpu_partitioners etrecord",
    executorch.QnnspecPartitioner: f"{TARGET} {CPU}",
}
TYPES = """CheckResult CompileResult DebugResult Divergence Error InputError Layer Output Override
    Problem SdkError Seconds Soc UnsupportedError"""


def test_names_and_keywords_remain():
    assert {*TYPES.split(), "find_binary"} <= set(package.__all__)
    assert {"Fallback", "QnnspecBackend"} <= set(executorch.__all__)
    for function, keywords in KEYWORDS.items():
        assert set(keywords.split()) <= inspect.signature(function).parameters.keys()


def test_a_result_can_be_built_from_the_fields_that_it_had():
    seconds = package.Seconds(total=2.0, vendor=1.0)
    fields = {"output": Path("a.pte"), "sdk": "2.51.0", "nodes": 1, "cycles": None, "problems": ()}
    assert package.CompileResult(seconds=seconds, **fields).seconds.vendor == 1


def test_a_script_checks_compiles_runs_and_debugs(tmp_path):
    model, sample = DECODER / "model.pt2", DECODER / "input.safetensors"
    target = {"soc": package.Soc.SM8750, "sdk": "2.51", "precision": "16a8w"}
    assert package.check(model, **target)
    assert not package.check(model, soc="SAR2230P", precision="fp16")
    with pytest.raises(package.InputError, match="calibration"):
        package.compile(model, tmp_path / "model.pte", **target)

    target["encodings"] = DECODER / "SM8750-2.51-w8a16.json"
    result = package.compile(model, tmp_path / "model.pte", **target)
    assert result.output.stat().st_size > 0
    assert result.sdk.startswith("2.51")
    assert result.nodes > 0
    assert result.seconds.total >= result.seconds.vendor > 0

    output, *_ = package.run(model, sample, backend="cpu", **target)
    then = load_file(DECODER / "SM8750-2.51-w8a16.safetensors")["output_0"]
    assert sqnr_db(torch.from_numpy(output), then) > 45

    report = package.debug(model, sample, **target)
    assert report
    assert report.first_divergence is None
    assert report.outputs[0].sqnr_db > 20
