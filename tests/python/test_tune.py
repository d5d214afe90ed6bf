"""`--tune`, and the file that it saves."""

import json

import pytest
import torch
from torch import nn

import qnnspec as package
from models.model import Model

SOC = "QCS9100"
FORM = "row_convolution_as_linear"
LAYERS = ("conv1d_1/Conv2d", "conv1d_2/Conv2d")


class Strided(nn.Module):
    """Two equal layers on a single row, which leave most of the matrix unit idle."""

    def __init__(self):
        super().__init__()
        self.first, self.last = nn.Conv1d(128, 128, 1), nn.Conv1d(128, 8, 1)
        self.left, self.right = (nn.Conv1d(128, 128, 4, 2, 1) for _ in range(2))

    def forward(self, x):
        x = self.first(x)
        return self.last(self.left(x).relu() + self.right(x))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return Model("strided", lambda: (Strided(), (torch.randn(1, 128, 250),))).export(
        tmp_path_factory.mktemp("strided")
    )


@pytest.fixture(scope="module")
def tuned(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    options = {"tune": True, "tune_trials": 6, "save_tuning": folder / "tuning.json"}
    return package.compile(model.model, folder / "model.pte", soc=SOC, **options), folder


def test_it_saves_cycles_and_tunes_equal_layers_together(model, tuned, tmp_path):
    result, _ = tuned
    plain = package.compile(model.model, tmp_path / "plain.pte", soc=SOC)
    assert plain.tuning is None
    assert (result.tuning.cycles_before, result.tuning.cycles) == (plain.cycles, result.cycles)
    assert result.cycles < 0.7 * plain.cycles
    assert result.tuning.trials <= 6
    first = result.tuning.forms[0]
    assert (first.form, first.nodes) == (FORM, LAYERS)
    assert result.verification.sqnr_db > plain.verification.sqnr_db - 0.5


def test_it_is_deterministic_and_a_saved_file_gives_the_same_bytes(
    model, tuned, stock_runtime, tmp_path, monkeypatch
):
    (result, folder), again = tuned, tmp_path / "again.pte"
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")
    package.compile(model.model, again, soc=SOC, tune=True, tune_trials=6)
    assert again.read_bytes() == result.output.read_bytes()

    saved = tmp_path / "as saved on Windows.json"
    text = (folder / "tuning.json").read_text().replace("\n", "\r\n")
    saved.write_bytes(text.encode("utf-8-sig"))
    assert package.compile(model.model, again, soc=SOC, tuning=saved).problems == ()
    assert again.read_bytes() == result.output.read_bytes()
    assert package.profile(model.model, soc=SOC, tuning=saved).cycles == result.cycles
    stock_runtime.check(model, SOC, "--tuning", saved, db=45)


def test_fitted_weights_follow_their_layer_into_a_form(model, tmp_path):
    saved, samples = tmp_path / "tuning.json", torch.randn(8, 1, 128, 250).cumsum(2) / 8
    saved.write_text(tuning_file(FORM, *LAYERS))
    options = {"precision": "w4a16", "calibration": samples.unbind()}
    plain, in_form, rounded = (
        package.eval(model.model, samples[0], **options, **more).outputs[0].sqnr_db
        for more in ({}, {"tuning": saved}, {"effort": "quick"})
    )
    assert in_form == pytest.approx(plain, abs=0.1)
    assert plain > rounded + 3


def test_a_form_that_costs_accuracy_is_not_kept(model, tmp_path):
    (tmp_path / "forms").mkdir()
    (tmp_path / "forms/lossy.yaml").write_text("""
- form: without_most_taps
  doc: It is much faster, and wrong.
  match: qnn.Conv2d(x, filter, bias, ..)
  when: size(filter, 1) == 4
  replace: qnn.Conv2d(part(x, 2, 0, size(matched, 2)), part(filter, 1, 0, 1), bias, [1, 1], [[0, 0], [0, 0]], [1, 1])
  cases:
    - qnn.Conv2d(randn(1, 1, 8, 2), constant(randn(1, 4, 2, 2)), None, [1, 2], [[0, 0], [1, 1]], [1, 1])
""")  # noqa: E501
    options = {"soc": SOC, "extra_specs": tmp_path, "no_verify": True}
    saved = tmp_path / "tuning.json"
    saved.write_text(tuning_file("without_most_taps", *LAYERS))
    lossy = package.compile(model.model, tmp_path / "lossy.bin", tuning=saved, **options)
    kept = package.compile(model.model, tmp_path / "kept.bin", tune=True, tune_trials=3, **options)
    assert lossy.cycles < kept.tuning.forms[0].cycles
    assert kept.tuning.forms[0].form == FORM


def test_a_form_is_not_kept_for_kernels_that_the_estimate_leaves_out(tmp_path):
    layers = [
        nn.Conv1d(128, 128, 4, 2, 1),
        nn.Upsample(scale_factor=2),
        nn.Conv1d(128, 128, 4, 2, 1),
    ]
    model = torch.export.export(nn.Sequential(*layers), (torch.randn(1, 128, 1000),))
    saved, options = tmp_path / "tuning.json", {"soc": SOC, "sdk": "2.51", "no_verify": True}
    saved.write_text(tuning_file(FORM, "conv1d/Conv2d", "conv1d_1/Conv2d"))
    seemingly = package.profile(model, tuning=saved, **options)
    assert "the estimate is too low" in seemingly.problems[0].message
    kept = package.profile(model, tune=True, tune_trials=2, **options)
    assert seemingly.cycles < 0.7 * kept.cycles
    assert kept.problems == ()


def test_methods_that_share_weights_keep_them(model, tmp_path):
    methods = {"first": model.model, "second": model.model}
    options = {"tune": True, "tune_trials": 2, "save_tuning": tmp_path / "t.json"}
    result = package.compile(methods, tmp_path / "two.pte", soc=SOC, no_verify=True, **options)
    assert result.shares_weights
    assert FORM not in {form.form for it in result.methods for form in it.tuning.forms}
    assert {it.name for it in tmp_path.glob("t.*")} == {"t.first.json", "t.second.json"}


def tuning_file(form, *nodes, version=1):
    return json.dumps({"version": version, "forms": [{"form": form, "nodes": nodes}]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tuning_file(FORM[:-1], "conv1d/Conv2d"), f"form 1: no spec has .* did you mean `{FORM}`"),
        (tuning_file(FORM, "linear/Conv2d"), "form 1: the model has no node `linear/Conv2d`"),
        (tuning_file(FORM), "form 1: it names no node"),
        (tuning_file(FORM, version=2), "its version is 2, and this qnnspec reads version 1"),
        ('{"version": 1, "form": []}', "unknown field `form`.* at line 1"),
        ("", "EOF while parsing"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_file_is_refused_with_its_name(model, tmp_path, text, message):
    saved, output = tmp_path / "tuning.json", tmp_path / "model.pte"
    if text is not None:
        saved.write_text(text)
    with pytest.raises(package.InputError, match=f"tuning.json: {message}"):
        package.compile(model.model, output, soc=SOC, tuning=saved)
    assert not output.exists()


def test_a_form_that_no_longer_applies_only_warns(model, tmp_path):
    saved = tmp_path / "tuning.json"
    saved.write_text(tuning_file("linear_as_matmul", "conv1d/Conv2d"))
    result = package.compile(model.model, tmp_path / "m.bin", soc=SOC, tuning=saved, no_verify=True)
    (warning,) = result.problems
    assert "`linear_as_matmul` is left out" in warning.message
