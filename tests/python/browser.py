"""Opens one of our pages in a real browser, and acts on it as a user does."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

# A name that would run as code, if a page or a spreadsheet did not keep it text.
HOSTILE = '=cmd|"/C calc"!A0,<img src=x onerror="alert(1)"></td></svg>&amp\x07'

_BEFORE = """
const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)];
const visible = () => all("tbody tr").filter((it) => it.offsetParent);
const shown = () => visible().map((it) => it.cells[1].textContent);
const chosen = () => document.querySelector("#details h2").firstChild.textContent.trim();
const click = (it) => it.dispatchEvent(new MouseEvent("click", { bubbles: true }));
const isInView = (it) => {
  const [own, pane] = [it, it.closest(".scroll")].map((it) => it.getBoundingClientRect());
  return own.top >= pane.top && own.bottom <= pane.bottom && pane.bottom <= innerHeight;
};
const type = (text) => {
  filter.value = text;
  filter.dispatchEvent(new Event("input"));
};
"""
_AFTER = """
document.body.replaceChildren(document.createElement("pre"));
document.body.firstChild.textContent = JSON.stringify(seen);
"""


def visit(file: Path, steps: str, scratch: Path) -> Any:
    """What the JavaScript of `steps` notes in `seen`. The page must need no other file."""
    page, copy = file.read_text(encoding="utf-8"), scratch / "page.html"
    assert not re.search(r"<(link|iframe)|<script src|url\(", page)
    copy.write_text(f"{page}<script>{_BEFORE}{steps}{_AFTER}</script>", encoding="utf-8")
    # Ubuntu 24.04 lets Chrome make its sandbox, and not Chromium.
    browser = shutil.which("google-chrome") or shutil.which("chromium")
    assert browser, "install Chrome or Chromium"
    quiet = "gpu quic background-networking component-update sync"
    flags = ["--headless", "--no-first-run", *(f"--disable-{it}" for it in quiet.split())]
    flags += ["--window-size=1400,900", f"--user-data-dir={scratch / 'browser'}", "--dump-dom"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [browser, *flags, copy.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    noted = re.search("<pre>(.*)</pre>", dom)
    assert noted, "a step failed"
    return json.loads(html.unescape(noted[1]))
