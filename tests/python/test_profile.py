"""`qnnspec profile`: its figures, its trace, and its page in a real browser."""

import json
from collections import OrderedDict

import pytest
import torch
from torch import nn

import browser
import qnnspec as package
from browser import HOSTILE
from models.model import Model, normal, of_function

SOC = "QCS9100"
STEPS = """
seen.atFirst = [shown(), chosen(), all(".scroll .selected").map(isInView)];
seen.details = all("#details dd").map((it) => it.textContent.trim());
seen.injected = all("img").length;
const widths = all("#depth .matrix rect.selected").map((it) => it.width.baseVal.value);
seen.bars = widths.reduce((sum, width) => sum + width, 0);
click(all("th")[4]);
seen.ascending = all("tbody tr").map((it) => Number(it.cells[4].dataset.key));
type("MATRIX conv");
seen.filtered = shown().sort();
type("");
const head = document.querySelector('[data-module="head"]');
click(head);
seen.inModule = shown().sort();
click(head);
seen.afterModule = shown().length;
click(all("#depth .matrix rect")[0]);
seen.fromChart = chosen();
"""


def planted():
    """Of five convolutions, the third has 225 taps and the others have one."""

    def block(*taps):
        return nn.Sequential(
            *(it for k in taps for it in (nn.Conv2d(64, 64, k, padding=k // 2), nn.ReLU()))
        )

    parts = {"stem": block(1, 1), HOSTILE: block(15), "head": block(1, 1)}
    network = nn.Sequential(OrderedDict(parts, pool=nn.AdaptiveAvgPool2d(1)))
    return network, (torch.randn(1, 64, 32, 32),)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return Model("planted", planted).export(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="module")
def report(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return folder, package.profile(model.model, soc=SOC, output=folder)


@pytest.mark.parametrize("precision", ["fp16", "w8a8", "w8a16"])
def test_layers_add_up_and_the_planted_one_comes_first(model, precision, tmp_path):
    options = {"soc": SOC, "precision": precision, "effort": "quick"}
    options["calibration"] = None if precision == "fp16" else model.input
    found = package.profile(model.model, **options)
    assert found.cycles == package.compile(model.model, tmp_path / "model.bin", **options).cycles
    assert sum(layer.cycles for layer in found.layers) == found.cycles
    assert sum(found.cycles_by_unit.values()) == found.cycles
    cycles = [layer.cycles for layer in found.layers]
    assert cycles == sorted(cycles, reverse=True)

    # The library names the kernel after the ReLU that it fuses.
    first = found.layers[0]
    assert (first.node, first.op, first.unit) == ("conv2d_2", "aten.conv2d.default", "matrix")
    assert first.module == f"{HOSTILE}.0"
    assert "conv.py" in first.source
    weights = 225 * 64 * 64 * (2 if precision == "fp16" else 1)
    assert weights <= first.read_bytes < 1.1 * weights
    assert 0 < first.peak_vtcm_bytes <= found.peak_vtcm_bytes <= found.vtcm_bytes == 8 << 20
    assert found.spilled_bytes == 0

    head = next(it for it in found.modules if it.module == "head")
    inside = [it for it in found.layers if (it.module or "").startswith("head.")]
    assert (head.cycles, head.layers) == (sum(it.cycles for it in inside), len(inside))


def test_what_outgrows_the_vtcm_is_spilled(tmp_path):
    def reversed_twice(x):
        y = x.tanh()
        return y.flip(2).sin() + y.mean(2, keepdim=True)

    model = of_function("large", reversed_twice, normal(1, 32, 512, 512)).export(tmp_path)
    found = package.profile(model.model, soc=SOC, no_verify=True)
    assert 1 << 20 < found.spilled_bytes < found.written_bytes
    assert sum(layer.spilled_bytes for layer in found.layers) == found.spilled_bytes


def test_a_phone_borrows_an_estimate_and_no_file_is_left(qnnspec, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    printed = qnnspec("profile", model.model, "--soc", "SM8650", "--top", "1").stdout
    assert "as simulated for QCS9100, since SM8650 has no estimate" in printed
    assert printed.splitlines()[1].startswith("conv2d_2 ")
    assert printed.splitlines()[2] == ""
    assert list(tmp_path.iterdir()) == []


def test_the_name_of_a_shape_is_no_path(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    any_batch = [{0: torch.export.Dim("batch")}]
    program = torch.export.export(nn.Linear(4, 3), (torch.randn(2, 4),), dynamic_shapes=any_batch)
    assert package.profile(program, soc=SOC, shape="../up:input=3x4").cycles > 0
    assert list(tmp_path.glob("up*")) == []


def test_a_refusal_is_a_document_too(qnnspec, model):
    flags = ["--soc", SOC, "--precision", "w8a8", "--json"]
    said = json.loads(qnnspec("profile", model.model, *flags, status=2).stdout)
    assert (said["ok"], said["cycles"], said["layers"]) == (False, None, [])
    assert "calibration" in said["problems"][0]["message"]


def test_the_trace_has_each_layer_and_ends_with_the_estimate(report):
    folder, found = report
    assert {it.name for it in folder.iterdir()} == {"profile.html", "trace.json"}
    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    kernels = [it for it in events if it["ph"] == "X"]
    assert {it["name"] for it in kernels} == {layer.node for layer in found.layers}
    end = max(it["ts"] + it["dur"] for it in kernels)
    assert end == pytest.approx(1000 * found.estimated_ms, rel=0.01)
    assert {it["tid"] for it in kernels} <= {it.get("tid") for it in events if it["ph"] == "M"}
    assert max(it["args"]["bytes"] for it in events if it["ph"] == "C") >= found.peak_vtcm_bytes


def test_the_page_works_in_a_browser(report, tmp_path):
    folder, found = report
    seen = browser.visit(folder / "profile.html", STEPS, tmp_path)
    names = [layer.node for layer in found.layers]
    assert seen["atFirst"] == [names, "conv2d_2", [True]]
    assert any(HOSTILE[:-1] in detail for detail in seen["details"])
    assert seen["injected"] == 0
    assert seen["bars"] > 450
    assert seen["ascending"] == sorted(layer.cycles for layer in found.layers)
    on_matrix = (it.node for it in found.layers if it.unit == "matrix" and "conv" in it.op)
    assert seen["filtered"] == sorted(on_matrix)
    assert {"conv2d_3", "conv2d_4"} <= set(seen["inModule"]) < set(names) - {"conv2d_2"}
    assert (seen["afterModule"], seen["fromChart"]) == (len(names), "conv2d")
