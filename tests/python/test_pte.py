"""`.pte` files in ExecuTorch's stock runtime, against eager PyTorch."""

import json

import pytest
import torch
from executorch.backends.qualcomm.serialization import qc_schema as schema
from executorch.backends.qualcomm.serialization.qc_schema_serialize import flatbuffer_to_option
from executorch.exir._serialize._program import deserialize_pte_binary

from models import MODELS
from models.model import Model, below, eighths, normal, of_function
from stock_runtime import assert_matches

SOC = "SM8750"


def cast(make, dtype):
    return lambda: make().to(dtype)


def each_dtype(*shape):
    dtypes = [torch.float32, torch.float16, torch.int64, torch.int32, torch.uint8, torch.bool]
    return [cast(below(3, *shape), dtype) for dtype in dtypes]


def twice(x, n):
    product, count, flags = x * x, n * 3, x.bool()
    return product, count, flags, product, count, flags


def last_first(*inputs):
    """Returns its results in the reverse of the order in which they are computed."""
    chain = [inputs[0] * 2]
    for x in inputs[1:]:
        chain.append(chain[-1] + x)
    return chain[::-1]


class Constants(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("floats", torch.randn(2, 3))
        self.register_buffer("integers", torch.arange(-2, 3))
        self.register_buffer("flags", torch.tensor([True, False, True]))

    def forward(self, x):
        return self.floats * 2, self.integers, x * 3, self.flags


class NamedLikeState(torch.nn.Module):
    """The runtime takes `mutbuf_` in a tensor's name for a mark of its own."""

    def forward(self, mutbuf_0, mutbuf_x):
        return mutbuf_0 * 2 + mutbuf_x


BOUNDARIES = [
    of_function("rank_0", lambda x, y, n: (x * y, y.var(), n * 2), normal(), normal(9), below(9)),
    of_function("rank_7", lambda x: x * x, normal(2, 1, 3, 2, 2, 1, 3)),
    of_function("rank_16", lambda x: x * x, normal(2, *[1] * 14, 3)),
    of_function("each_dtype_in", lambda *xs: [x.float() * 2 for x in xs], *each_dtype(3, 5)),
    of_function("f16", lambda x, y: (x * x, y.half()), cast(normal(7), torch.half), eighths(3, 5)),
    of_function("returned_as_is", lambda *xs: xs[::-1], *each_dtype(3, 5)),
    of_function("returned_twice", twice, eighths(4, 8), below(99, 5)),
    of_function(
        "empty",
        lambda none, x, y: (none * 2, x * 2, x[:0], y * 3),
        normal(0, 3),
        normal(4),
        normal(4),
    ),
    of_function(
        "unused_inputs",
        lambda a, x, n, y, b: x * 2 + y,
        *[normal(6), normal(6), below(9, 2), normal(6), normal()],
    ),
    of_function("twenty_three_in_and_out", last_first, *[normal(16)] * 23),
    Model("constant_outputs", lambda: (Constants(), (torch.randn(4),))),
    Model("named_like_state", lambda: (NamedLikeState(), (torch.randn(5), torch.randn(5)))),
]


@pytest.mark.long(when=lambda model: model.is_network and model.decomposed)
@pytest.mark.parametrize("model", [*BOUNDARIES, *MODELS.values()], ids=lambda model: model.name)
def test_a_pte_matches_pytorch(stock_runtime, model, tmp_path):
    stock_runtime.check(model.export(tmp_path / model.name), SOC, db=model.htp_db)


def test_a_model_that_reads_no_input_is_refused(qnnspec, tmp_path):
    exported = of_function("constant", torch.zeros_like, normal(4)).export(tmp_path)
    done = qnnspec("compile", exported.model, "--soc", SOC, "-o", tmp_path / "m.pte", status=1)
    assert "no output depends on an input" in done.stderr


def test_two_models_in_one_process_do_not_collide(stock_runtime, tmp_path):
    """They differ in one constant alone."""
    models = [of_function(f"times_{k}", lambda x, k=k: x * k, normal(8)) for k in (3, 5)]
    files = [stock_runtime.compile(model.export(tmp_path / model.name), SOC) for model in models]
    for file, outputs in zip(files, stock_runtime.run(*files), strict=True):
        assert_matches(outputs, file.exported, 45)


def test_executorch_reads_the_target_among_its_own_defaults(stock_runtime, tmp_path):
    """The emulator runs a file whatever these say, but a device does not."""
    file = stock_runtime.compile(MODELS["mul_broadcast"].export(tmp_path), SOC)
    (method,) = deserialize_pte_binary(file.path.read_bytes()).program.execution_plan
    (delegate,) = method.delegates
    (compile_spec,) = delegate.compile_specs

    htp = schema.QnnExecuTorchHtpBackendOptions(
        performance_mode=schema.QnnExecuTorchHtpPerformanceMode.kHtpBurst,
        precision=schema.QnnExecuTorchHtpPrecision.kHtpFp16,
    )
    assert flatbuffer_to_option(compile_spec.value) == schema.QnnExecuTorchOptions(
        schema.SocInfo(schema.QcomChipset[SOC], schema.HtpInfo(schema.HtpArch.V79, 8)),
        schema.QnnExecuTorchBackendOptions(schema.QnnExecuTorchBackendType.kHtpBackend, htp),
        log_level=schema.QnnExecuTorchLogLevel.kLogLevelError,
        saver_output_dir="",
    )


def test_a_soc_that_executorch_lacks(qnnspec, stock_runtime, tmp_path):
    socs = json.loads(qnnspec("socs", "--json").stdout)
    known = {chipset.value for chipset in schema.QcomChipset}
    soc = next(soc for soc in socs if soc["fp16"] and soc["soc_model"] not in known)
    stock_runtime.check(MODELS["gather_rows"].export(tmp_path), soc["name"], db=45)


def test_the_oldest_sdk_also_keeps_unused_inputs_and_the_order(qnnspec, stock_runtime, tmp_path):
    qnnspec("sdk", "install", "2.47")
    model = of_function("old", lambda unused, *xs: last_first(*xs), *[normal(16)] * 13)
    stock_runtime.check(model.export(tmp_path), "SA8295", "--sdk", "2.47", db=45)
