"""`--device`, through a real `sshd` and a stand-in for `adb`. No HTP takes part."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors.torch import load_file

import devices
import qnnspec as package
from models.model import normal, of_function, sqnr_db

ROOT = Path(__file__).parents[2]
SOC = ("--soc", "SM8650")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    gate = of_function("gate", lambda x, y: (x * y).sigmoid() + x, normal(4, 8), normal(8))
    return gate.export(tmp_path_factory.mktemp("model"))


def use(device, monkeypatch):
    for name, value in device.environment.items():
        monkeypatch.setenv(name, value)
    return device


@pytest.fixture
def adb(tmp_path, monkeypatch):
    return use(devices.over_adb(tmp_path, sys.executable), monkeypatch)


@pytest.fixture
def ssh(tmp_path, monkeypatch):
    with devices.over_ssh(tmp_path) as device:
        yield use(device, monkeypatch)


@pytest.fixture(params=["adb", "ssh"])
def device(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def run(qnnspec, model, tmp_path):
    """Runs the model, or a file, on a device. A result is there only if it is right."""

    def run(device, *flags, file=model.model, status=0):
        output = tmp_path / "output.safetensors"
        output.unlink(missing_ok=True)
        ends = ["--input", model.input, "--output", output]
        done = qnnspec("run", file, "--device", device.address, *ends, *flags, status=status)
        assert output.exists() == (status == 0)
        if status == 0:
            assert sqnr_db(load_file(output)["output_0"], model.expected["output_0"]) > 50
        return done

    return run


def test_every_command_runs_there_and_files_are_pushed_once(device, run, qnnspec, model, tmp_path):
    printed = run(device, *SOC).stdout
    assert "after a warm-up" in printed
    assert "says nothing of an HTP" in printed
    assert "dB against f32" in printed
    pushed = device.files()
    assert "libQnnHtp.so" in {it.name for it in pushed}

    there = [*SOC, "--device", device.address, "--input", model.input, "--json"]
    report = json.loads(qnnspec("debug", model.model, *there).stdout)
    assert report["ok"]
    assert report["outputs"][0]["sqnr_db"] > 50

    pte = tmp_path / "model.pte"
    result = package.compile(model.model, pte, soc=SOC[1], device=device.address)
    assert result.verification.sqnr_db > 50
    assert 0 < result.device.latency.fastest_ms <= result.device.latency.median_ms
    timed = package.profile(model.model, soc=SOC[1], device=device.address).device
    assert (timed.address, timed.is_emulator) == (result.device.address, True)
    assert "200.0 dB against the emulator" in run(device, file=pte).stdout
    assert device.files() == pushed

    # So it was the device that ran them.
    device.replace_runner("echo 'not today' >&2; exit 9")
    for command in (["debug", model.model], ["compile", model.model, "-o", pte]):
        assert "not today" in qnnspec(*command, *there, status=3).stderr


def test_an_op_is_tried_there(ssh):
    command = ["cargo", "xtask", "try", "var", "--quiet", "--device", ssh.address]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"runs on {ssh.address}" in done.stdout
    assert "qnnspec-try" in {it.name for it in ssh.files()}


def test_the_soc_is_the_devices_and_what_does_not_fit_is_refused(
    adb, run, qnnspec, model, tmp_path
):
    pte = tmp_path / "model.pte"
    adb.is_android("SM8650P")
    qnnspec("compile", model.model, "--device", "adb", "-o", pte)
    assert package.inspect(pte).soc == "SM8650"
    assert "built for V79, and SM8650 is a V75" in run(adb, "--soc", "SM8750", status=1).stderr

    qnnspec("compile", model.model, "--soc", "SM8550", "-o", pte)
    adb.is_android("SM6450")
    refusal = run(adb, file=pte, status=1).stderr
    assert "needs 8 MB of VTCM, and SM6450 has 2" in refusal
    assert "SM6450 has none" in refusal


def test_of_two_devices_one_must_be_chosen(adb, run, monkeypatch):
    (adb.root / "devices").write_text("R5CT1\tdevice\nR5CT2\tdevice\nR5CT3\tunauthorized\n")
    assert (
        "(R5CT1, R5CT2, R5CT3); choose one, as in --device adb:R5CT1" in run(adb, status=3).stderr
    )
    for serial, cause in [("R5CT3", "allow USB debugging"), ("a b; c", "no device `a b; c`")]:
        adb.address = f"adb:{serial}"
        assert cause in run(adb, status=3).stderr
    adb.address = "adb"
    monkeypatch.setenv("ANDROID_SERIAL", "R5CT2")
    assert "adb:R5CT2: latency" in run(adb, *SOC).stdout
    (adb.root / "devices").write_text("")
    assert "there is no device" in run(adb, status=3).stderr


def test_a_server_that_is_gone_and_a_missing_client_are_named(run, tmp_path, monkeypatch):
    with devices.over_ssh(tmp_path) as device:
        use(device, monkeypatch)
    failure = run(device, status=3).stderr
    assert f"{device.address}: cannot connect" in failure
    assert "Connection refused" in failure
    monkeypatch.setenv("PATH", str(tmp_path / "device"))
    assert "`ssh` is not on the PATH" in run(device, status=3).stderr


def test_each_failure_is_named_and_spoils_nothing(device, run, monkeypatch):
    def failure():
        return run(device, *SOC, status=3).stderr

    device.program("cat", "exec /bin/cat > /dev/full")
    assert "its disk is full" in failure()
    device.program("cat", f"[ $# = 0 ] && head -c 100 && {device.unplugging}")
    assert "the connection was lost" in failure()
    (device.root / "device/cat").unlink()
    run(device, *SOC)
    assert not [it for it in device.files() if it.name.startswith(".part")]

    device.replace_runner(f"head -c 8 > /dev/null; {device.unplugging}; sleep 1")
    assert "the connection was lost" in failure()
    device.replace_runner("ulimit -c 0; kill -SEGV $$")
    assert "its HTP library crashed (signal 11" in failure()
    device.replace_runner("exec cat > /dev/null")
    monkeypatch.setenv("QNNSPEC_HTP_TIMEOUT", "4")
    assert "it gave no answer in 4 s" in failure()


@pytest.fixture
def installed(stock_runtime, sdk):
    return Path(stock_runtime.sdk_root(sdk))


def test_an_android_device_gets_the_libraries_of_its_arch(
    adb, run, installed, tmp_path, monkeypatch
):
    adb.is_android("SM8650")
    adb.program("uname", "echo aarch64")
    assert "has no lib/aarch64-android/libQnnHtp.so" in run(adb, status=3).stderr

    full, names = tmp_path / "sdk", ["libQnnHtp.so", "libQnnHtpV75Stub.so", "libQnnHtpV75Skel.so"]
    for folder, name in [
        *(("aarch64-android", it) for it in [*names[:2], "libQnnHtpV79Stub.so"]),
        ("hexagon-v75/unsigned", names[2]),
        ("hexagon-v79/unsigned", "libQnnHtpV79Skel.so"),
    ]:
        (full / "lib" / folder).mkdir(parents=True, exist_ok=True)
        (full / "lib" / folder / name).write_text(name)
    (full / "lib/x86_64-linux-clang").symlink_to(installed / "lib/x86_64-linux-clang")
    monkeypatch.setenv("QNNSPEC_HOME", str(tmp_path / "home"))
    assert "cargo xtask runner android" in run(adb, "--sdk-root", full, status=3).stderr

    runner = tmp_path / "home/runners/aarch64-linux-android/qnnspec-htp-worker"
    runner.parent.mkdir(parents=True)
    devices.write_script(runner, 'cd "$ADSP_LIBRARY_PATH" && echo * >&2; exit 1')
    assert " ".join(sorted(names)) in run(adb, "--sdk-root", full, status=3).stderr


def test_the_aarch64_library_loads_and_finds_no_snapdragon(
    adb, run, qnnspec, sdk, installed, monkeypatch
):
    qnnspec("sdk", "install", sdk, "--aarch64")
    flags = ["--sdk-root", installed]
    monkeypatch.setenv("QNNSPEC_HOME", str(adb.root / "home"))
    subprocess.run(["cargo", "xtask", "runner", "linux"], cwd=ROOT, check=True)
    runner = adb.root / "home/runners/aarch64-unknown-linux-gnu/qnnspec-htp-worker"
    built = shlex.quote(str(runner.rename(adb.root / "runner")))
    devices.write_script(runner, f"exec qemu-aarch64 -L /usr/aarch64-linux-gnu {built}")
    adb.program("uname", "echo aarch64")

    assert "name it with --soc" in run(adb, *flags, status=2).stderr
    failure = run(adb, "--soc", "QCS9100", *flags, status=3).stderr
    assert f"its HTP library (v{sdk}" in failure
    assert "loads, but finds no Snapdragon" in failure
    assert {"libQnnHtpV73Stub.so", "libQnnHtpV73Skel.so"} < {it.name for it in adb.files()}
