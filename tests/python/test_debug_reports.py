"""The files of `qnnspec debug -o`, with the page in a real browser."""

import csv
from xml.etree import ElementTree

import pytest
import torch
from torch import nn

import browser
from browser import HOSTILE
from models.faults import overflow
from models.model import Function, Model
from test_models import SOC

LAYERS = 1000

# Each step acts as a user does, and notes what the page then shows.
STEPS = """
seen.atFirst = [shown().length, chosen(), all(".scroll .selected").map(isInView)];
seen.module = all("#details dd").map((it) => it.textContent.trim());
seen.injected = all("img").length;
click(all("th")[4]);
seen.ascending = all("tbody tr").map((it) => Number(it.cells[4].dataset.key));
click(all("th")[4]);
seen.descending = all("tbody tr").map((it) => Number(it.cells[4].dataset.key));
type("SQUARE aten");
seen.filtered = shown();
type("");
click(document.getElementById("only-diverged"));
seen.diverged = shown();
click(all("#graph g")[500]);
seen.fromGraph = chosen();
click(all("#depth circle")[0]);
seen.fromChart = chosen();
"""


def deep():
    network = nn.Sequential(*(Function(torch.sin) for _ in range(LAYERS - 6)))
    network.add_module(HOSTILE, Function(overflow))
    return network, (torch.randn(32),)


@pytest.fixture(scope="module")
def folder(qnnspec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    exported = Model("deep", deep).export(folder)
    qnnspec(
        "debug", exported.model, "--soc", SOC, "--input", exported.input, "-o", folder, status=1
    )
    return folder


def test_the_csv_has_each_layer_and_no_formula(folder):
    with (folder / "layers.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == LAYERS
    (row,) = (row for row in rows if row["diverged"] == "true")
    assert (row["node"], row["module"]) == ("square", f"'{HOSTILE}")
    assert row["cause"] == "fp16_overflow"


def test_the_svg_is_well_formed_and_marks_the_fault(folder):
    layers = ElementTree.parse(folder / "graph.svg").findall("{*}g")
    assert len(layers) == LAYERS
    (marked,) = (layer for layer in layers if layer.get("class") == "diverged")
    assert "square" in "".join(marked.itertext())


def test_the_page_works_in_a_browser_at_a_thousand_layers(folder, tmp_path):
    seen = browser.visit(folder / "report.html", STEPS, tmp_path)
    assert seen["atFirst"] == [LAYERS, "square", [True, True]]
    assert HOSTILE[:-1] in seen["module"]
    assert seen["injected"] == 0
    assert seen["filtered"] == seen["diverged"] == ["square"]
    assert seen["ascending"][0] < seen["ascending"][-1]
    assert seen["ascending"] == sorted(seen["ascending"]) == seen["descending"][::-1]
    assert (seen["fromGraph"], seen["fromChart"]) == ("sin_500", "sin")
