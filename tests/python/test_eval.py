"""`qnnspec.eval`, with a metric of the user's own, and the search for precisions."""

import pytest
import torch

import qnnspec
from models.model import sqnr_db


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_metric_sees_each_samples_outputs_in_order(is_saved, tmp_path):
    torch.manual_seed(0)
    net = torch.nn.Linear(8, 4).requires_grad_(False)
    samples = list(torch.randn(20, 1, 8))
    model = torch.export.export(net, (samples[0],))
    if is_saved:
        torch.export.save(model, path := tmp_path / "model.pt2")
        model = path

    seen = []

    def error(outputs, index):
        seen.append(torch.as_tensor(outputs[0]))
        return float((seen[-1] - net(samples[index]).detach()).square().sum())

    result = qnnspec.eval(model, samples, metric=error, precision="w8a8", calibration=samples)
    assert (result.samples, result.cycles) == (20, None)
    assert result.metric.f32 < 1e-10 < result.metric.quantized
    exact, actual = torch.cat([net(x) for x in samples]), torch.cat(seen[len(samples) :])
    db = sqnr_db(actual, exact.detach())
    assert result.outputs[0].sqnr_db == pytest.approx(db, abs=0.01)


class Uneven(torch.nn.Module):
    """Large layers that bear 8 bits, and then a small signal on a large offset that does not."""

    def __init__(self):
        super().__init__()
        self.body = torch.nn.Sequential(*(torch.nn.Conv2d(32, 32, 3, padding=1) for _ in range(2)))
        self.register_buffer("offset", torch.linspace(-20, 20, 32).view(1, 32, 1, 1))

    def forward(self, x):
        return (self.body(x).amax((2, 3), keepdim=True) + self.offset).sin()


def test_a_search_finds_a_cheaper_mix_and_its_file_gives_the_same_model(tmp_path):
    torch.manual_seed(0)
    samples = list(torch.randn(8, 1, 32, 32, 32))
    program = torch.export.export(Uneven(), (samples[0],))
    options = {"soc": "SM8550", "precision": "w8a8", "calibration": samples, "no_verify": True}
    search = qnnspec.compile(program, tmp_path / "a.pte", target_db=28, **options).search
    narrow, *wider = search.uniform
    assert (search.chosen.name, search.chosen.estimated_on) == ("w8a8+w8a16", "QCS9100")
    assert narrow.sqnr_db < 28 <= search.chosen.sqnr_db
    assert all(search.chosen.cycles < other.cycles for other in wider)
    assert search.file == tmp_path / "a.mixed-precision.yaml"

    qnnspec.compile(program, tmp_path / "b.pte", mixed_precision=search.file, **options)
    assert (tmp_path / "a.pte").read_bytes() == (tmp_path / "b.pte").read_bytes()
