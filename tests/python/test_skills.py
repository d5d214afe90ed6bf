"""Runs the commands of each SKILL.md, as they are written."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import yaml

from models.faults import SHARED_RANGE

ROOT = Path(__file__).parents[2]


def blocks(skill, language):
    text = (ROOT / "skills" / skill / "SKILL.md").read_text(encoding="utf-8")
    return [textwrap.dedent(it) for it in re.findall(rf"```{language}\n(.*?) *```", text, re.S)]


def follow(skill, folder):
    tools = [Path(os.environ["QNNSPEC_BINARY"]).parent, Path(sys.executable).parent]
    path = os.pathsep.join([*map(str, tools), os.environ["PATH"]])
    lines = "".join(blocks(skill, "sh")).splitlines()
    assert lines
    for line in lines:
        done = subprocess.run(
            line, shell=True, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True
        )
        status = re.search(r"# exits with (\d)$", line)
        assert done.returncode == (int(status[1]) if status else 0), (
            line,
            done.stdout,
            done.stderr,
        )


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("skills/*/SKILL.md")), ids=lambda it: it.parent.name
)
def test_the_front_matter_names_the_skill_and_says_when_it_applies(path):
    before, front, _ = path.read_text(encoding="utf-8").split("---\n", 2)
    front = yaml.safe_load(front)
    assert (before, front["name"]) == ("", path.parent.name)
    assert " Use " in front["description"]
    assert len(front["description"]) <= 1024


def test_debug_accuracy_leads_from_a_complaint_to_a_fix(tmp_path):
    exported = SHARED_RANGE.export(tmp_path)
    (tmp_path / "calibration").mkdir()
    (tmp_path / "calibration/0.safetensors").write_bytes(exported.input.read_bytes())
    follow("debug-accuracy", tmp_path)
    assert json.loads((tmp_path / "report.json").read_text())["first_divergence"]["forced_by"]
    assert (tmp_path / "model.pte").stat().st_size > 0


def test_add_op_or_soc_shows_real_specs_and_its_commands_pass():
    shown = blocks("add-op-or-soc", "yaml")
    for block, spec in zip(shown, ["ops/arithmetic/sqrt.yaml", "socs/sm8650.yaml"], strict=True):
        assert block in (ROOT / "specs" / spec).read_text(encoding="utf-8")
    follow("add-op-or-soc", ROOT)
