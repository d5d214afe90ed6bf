"""What full effort adds: fitted weights, equalized channels, blocks and narrow tables."""

import json

import pytest
import torch
from torch import nn

import qnnspec as package
from models.model import sqnr_db

SOC = "SM8750"


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def pictures(count):
    """Smooth, as photos are, so that one weight's error can be made up for by its neighbours."""
    return [
        (nn.functional.interpolate(torch.randn(1, 8, 4, 4), 16, mode="bilinear"),)
        for _ in range(count)
    ]


def vectors(count):
    return [(torch.randn(4, 64),) for _ in range(count)]


def exported(network, samples):
    return torch.export.export(network.eval(), samples[0])


def convolutions():
    return nn.Sequential(nn.Conv2d(8, 16, 3), nn.ReLU(), nn.Conv2d(16, 16, 3, stride=2))


def uneven_channels():
    """The same function as a plain network, with half of the middle channels 50 times as large."""
    network = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 16))
    with torch.no_grad():
        network[0].weight[::2] *= 50
        network[0].bias[::2] *= 50
        network[2].weight[:, ::2] /= 50
    return network


def uneven_inputs():
    """Each row of weights has a large block and a small one, and both count in the result."""
    layer = nn.Linear(64, 32)
    with torch.no_grad():
        layer.weight[:, :32] *= 8
    sizes = torch.tensor([1 / 8] * 32 + [1.0] * 32)
    return layer, [(x * sizes,) for (x,) in vectors(40)]


def db(program, tests, **options):
    (output,) = package.eval(program, tests, no_estimate=True, **options).outputs
    return output.sqnr_db


@pytest.mark.parametrize("precision", ["w4a16", "w8a16"])
def test_fitted_weights_gain_on_other_samples(precision):
    samples, tests = pictures(32), pictures(8)
    program, options = (
        exported(convolutions(), tests),
        {"precision": precision, "calibration": samples},
    )
    assert db(program, tests, **options) > db(program, tests, effort="quick", **options) + 4


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("precision", ["w4a16", "w8a8"])
@pytest.mark.parametrize(
    ("build", "draw"),
    [
        (convolutions, pictures),
        (lambda: nn.Sequential(nn.Linear(64, 128), nn.ReLU(), nn.Linear(128, 32)), vectors),
    ],
    ids=["convolutions", "linear"],
)
def test_few_samples_do_no_harm(build, draw, precision, count):
    samples, tests = draw(count), draw(16)
    program, options = exported(build(), tests), {"precision": precision, "calibration": samples}
    # Two roundings of equal merit differ by this much from seed to seed.
    assert db(program, tests, **options) > db(program, tests, effort="quick", **options) - 0.3


def test_faint_samples_at_the_end_do_not_narrow_the_ranges():
    def spiky(count, size):
        return [
            (size * torch.randn(1, 16, 8, 8) * torch.randn(1, 1, 8, 8).exp(),) for _ in range(count)
        ]

    network = nn.Sequential(nn.Conv2d(16, 16, 1), nn.ReLU(), nn.Conv2d(16, 16, 1))
    samples, tests = spiky(6, 1) + spiky(2, 0.05), spiky(16, 1)
    program, options = exported(network, tests), {"precision": "w8a8", "calibration": samples}
    assert db(program, tests, **options) > db(program, tests, effort="quick", **options) - 1


def test_the_rounding_noise_of_the_verified_sample_is_not_learned(tmp_path):
    blocks = ((nn.Conv2d(128, 128, 1), nn.BatchNorm2d(128), nn.ReLU()) for _ in range(8))
    network = nn.Sequential(*(layer for block in blocks for layer in block))
    samples = [(torch.randn(1, 128, 4, 4),) for _ in range(8)]
    torch.optim.swa_utils.update_bn([torch.cat([x for (x,) in samples])], network)
    program, options = exported(network, samples), {"precision": "w8a8", "calibration": samples}
    verified = package.compile(program, tmp_path / "model.pte", soc=SOC, **options).verification
    assert verified.simulated_sqnr_db == pytest.approx(verified.sqnr_db, abs=1.5)


def test_uneven_channels_are_equalized():
    samples, tests = vectors(32), vectors(8)
    program = exported(uneven_channels(), tests)
    options = {"precision": "w8a8", "calibration": samples, "soc": SOC, "backend": "htp"}
    assert db(program, tests, **options) > db(program, tests, effort="quick", **options) + 10


def test_debug_does_not_take_equalizing_for_an_error():
    samples = vectors(32)
    program = exported(uneven_channels(), samples)
    report = package.debug(program, samples[0], soc=SOC, precision="w8a16", calibration=samples)
    assert min(layer.sqnr_db for layer in report.layers if layer.sqnr_db is not None) > 35


@pytest.mark.parametrize(
    "options", [{"precision": "w8a8"}, {"precision": "w4a16", "block_size": 16}], ids=str
)
def test_saved_encodings_give_the_same_file(tmp_path, options):
    samples, saved = vectors(16), tmp_path / "encodings.json"
    program = exported(uneven_channels(), samples)
    first, second = tmp_path / "first.bin", tmp_path / "second.bin"
    package.compile(program, first, soc=SOC, calibration=samples, save_encodings=saved, **options)
    package.compile(program, second, soc=SOC, encodings=saved, precision=options["precision"])
    assert json.loads(saved.read_text())["version"] == 2
    assert first.read_bytes() == second.read_bytes()


def test_saved_weights_do_not_replace_those_of_a_retrained_model(tmp_path):
    samples, saved = vectors(16), tmp_path / "encodings.json"
    before, after = (exported(uneven_channels(), samples) for _ in range(2))
    options = {"soc": SOC, "precision": "w8a8"}
    package.compile(
        before, tmp_path / "a.bin", calibration=samples, save_encodings=saved, **options
    )
    with pytest.raises(package.Error, match="weights"):
        package.compile(after, tmp_path / "b.bin", encodings=saved, **options)
    assert not (tmp_path / "b.bin").exists()


@pytest.mark.parametrize("size", [16, 32])
def test_blocks_gain_in_the_stock_runtime(stock_runtime, tmp_path, size):
    layer, (test, *samples) = uneven_inputs()
    program = exported(layer, samples)

    def in_the_runtime(**options):
        options |= {"soc": SOC, "precision": "w4a16", "calibration": samples, "effort": "quick"}
        result = package.compile(program, tmp_path / "model.pte", **options)
        ((output,),) = stock_runtime.call(result.output, SOC, result.sdk, [test[0].numpy()])
        return sqnr_db(output, layer(*test).detach())

    assert in_the_runtime(block_size=size) > in_the_runtime() + 5


@pytest.mark.parametrize(
    ("soc", "size", "said"), [(SOC, 8, "no blocks of 8"), ("SM8350", 32, "blocks need an arch")]
)
def test_blocks_that_the_htp_lacks_are_refused(tmp_path, soc, size, said):
    samples = vectors(2)
    options = {"soc": soc, "precision": "w4a16", "calibration": samples, "block_size": size}
    with pytest.raises(package.Error, match=said):
        package.compile(exported(nn.Linear(64, 8), samples), tmp_path / "model.pte", **options)


def test_a_table_takes_eight_bits_where_that_costs_little(tmp_path):
    network = nn.Sequential(nn.Embedding(4096, 64), nn.Linear(64, 16))
    tests, samples = ([(torch.randint(4096, [1, 16]),) for _ in range(n)] for n in (4, 16))
    options = {"soc": SOC, "backend": "htp", "precision": "w4a16", "calibration": samples}
    full, quick = (
        package.eval(exported(network, tests), tests, effort=effort, **options)
        for effort in ("full", "quick")
    )
    assert quick.size_bytes - full.size_bytes > 0.75 * network[0].weight.numel()
    assert full.outputs[0].sqnr_db > quick.outputs[0].sqnr_db - 0.5


class Gated(nn.Module):
    """MobileNetV3's first block, where a depthwise layer magnifies the small channels."""

    def __init__(self):
        super().__init__()
        self.stem, self.mix = nn.Conv2d(8, 16, 1), nn.Conv2d(16, 16, 1)
        self.depthwise = nn.Conv2d(16, 16, 3, padding=1, groups=16)
        with torch.no_grad():
            self.stem.weight[:2] *= 60
            self.depthwise.weight[:2] /= 60
            self.depthwise.weight *= 300

    def forward(self, x):
        x = nn.functional.hardswish(self.stem(x))
        return x + self.mix(self.depthwise(x).relu())


def test_a_scale_passes_a_hard_swish_whose_result_is_too_coarse(tmp_path):
    samples, tests, saved = pictures(32), pictures(8), tmp_path / "encodings.json"
    program = exported(Gated(), tests)
    options = {"precision": "w8a8", "soc": SOC, "backend": "htp"}
    full = db(program, tests, calibration=samples, save_encodings=saved, **options)
    assert full > db(program, tests, calibration=samples, effort="quick", **options) + 8
    assert json.loads(saved.read_text())["constants"]["restated"] == ["hardswish/HardSwish"]
    assert db(program, tests, encodings=saved, **options) == full


def test_a_hard_swish_that_is_fine_enough_costs_no_more_nodes(tmp_path):
    samples, saved = pictures(32), tmp_path / "encodings.json"
    network = nn.Sequential(nn.Conv2d(8, 16, 1), nn.Hardswish(), nn.Conv2d(16, 16, 3))
    options = {"precision": "w8a8", "calibration": samples, "save_encodings": saved}
    db(exported(network, samples), samples[:1], **options)
    assert json.loads(saved.read_text())["constants"]["restated"] == []


class Clamped(nn.Module):
    def __init__(self, joins):
        super().__init__()
        self.clamped, self.other, self.joins = nn.Conv2d(8, 8, 1), nn.Conv2d(8, 8, 1), joins

    def forward(self, x):
        clamped = nn.functional.relu6(self.clamped(x))
        return torch.cat([clamped, self.other(x).tanh() * 5], 1) if self.joins else clamped


@pytest.mark.parametrize("effort", ["quick", "full"])
@pytest.mark.parametrize("precision", ["w8a8", "w8a16"])
@pytest.mark.parametrize("joins", [False, True], ids=["alone", "joined"])
def test_a_wider_range_does_not_undo_a_clamp(joins, precision, effort):
    samples = [(10 * x,) for (x,) in pictures(8)]
    options = {"soc": SOC, "backend": "htp", "no_verify": True, "calibration": samples}
    program = exported(Clamped(joins), samples)
    assert db(program, samples, precision=precision, effort=effort, **options) > 28
