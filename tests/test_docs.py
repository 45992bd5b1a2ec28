"""The manual's examples run, page by page, in a folder that holds the demo's knowledge base as `kb`."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tfwin_kb import Attribute
from tfwin_kb.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```(sh|python|sparql|toml)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, demo_kb, tmp_path, monkeypatch):
    shutil.copytree(demo_kb.path, tmp_path / "kb")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    variables, port = {}, free_port()
    for language, code in examples(page):
        if language == "sh":
            code = code.replace(":7878", f":{port}")  # a store of the developer's own may listen there
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
        elif language == "python":
            exec(code, variables)
        elif language == "sparql":
            assert demo_kb.query(code), code
        else:
            (mapping := tmp_path / "example.toml").write_text(code, "utf-8")
            assert Attribute.load(mapping).seeds


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in main.list_commands(None):
        assert f"`{name} " in manual
        for parameter in main.get_command(None, name).params:
            options = [option for option in parameter.opts if option.startswith("-")]
            assert not options or any(option in manual for option in options), (name, options)
