"""The manual's examples work: code blocks that are marked ``test`` run in order, page by page."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(bash|python) test\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples_run(page, example_store, tmp_path, monkeypatch, cli):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(example_store.path, tmp_path / "polymers.lancedb")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("UNIPOLY_STORE", raising=False)
    names = {}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(code, names)
            continue
        for command in re.split(r"^unipoly-store ", code.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            result = cli(*shlex.split(command, comments=True))
            assert result.exit_code == 0, f"{command}\n{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    generated = subprocess.run([sys.executable, ROOT / "docs" / "cli_reference.py"], capture_output=True, check=True)
    assert generated.stdout == (ROOT / "docs" / "cli.md").read_bytes(), "Run: make docs"
