"""The wheel, installed far from the checkout and with no other package."""

import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from models.model import normal, of_function

ROOT = Path(__file__).parents[2]

USE = """
import sys, qnnspec
assert qnnspec.check("model.pt2", soc=qnnspec.Soc.SM8750)
assert qnnspec.compile("model.pt2", "model.pte", soc="SM8750").output.stat().st_size
assert not {"executorch", "numpy", "torch"} & sys.modules.keys()
print(qnnspec.find_binary())
"""


def run(*command, cwd=None, **variables):
    own = {"PYTHONPATH", "QNNSPEC_BINARY"}
    environment = {name: it for name, it in os.environ.items() if name not in own} | variables
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "maturin", "build", "--release", "--out", folder, cwd=ROOT)
    (file,) = folder.iterdir()
    return file


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new environment")
    venv.create(folder, symlinks=True, with_pip=True)
    return folder


def test_the_wheel_has_the_package_its_types_and_the_licences(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    files = (it for it in ROOT.glob("python/qnnspec/**/*.*") if "__pycache__" not in it.parts)
    sources = {str(file.relative_to(ROOT / "python")) for file in files}
    assert {name for name in names if name.startswith("qnnspec/")} == sources
    assert "qnnspec/py.typed" in names
    assert {"LICENSE-APACHE", "LICENSE-MIT"} <= {Path(name).name for name in names}


@pytest.mark.parametrize("with_target", [True, False], ids=["target", "environment"])
def test_the_command_and_the_package_work(wheel, environment, with_target, tmp_path):
    python = environment / "bin/python"
    prefix = tmp_path / "own folder" if with_target else environment
    flags = ["--target", prefix] if with_target else []
    variables = {"PYTHONPATH": str(prefix)} if with_target else {}
    run(python, "-m", "pip", "install", "--no-index", *flags, wheel)
    of_function("square", lambda x: x * x, normal(4)).export(tmp_path)

    binary, version = prefix / "bin/qnnspec", f"qnnspec {wheel.name.split('-')[1]}"
    assert run(binary, "--version") == version
    assert run(python, "-m", "qnnspec", "--version", cwd=tmp_path, **variables) == version
    assert run(python, "-c", USE, cwd=tmp_path, **variables) == str(binary)
