import ast
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# As in docs/architecture.md. Modules that are not named here are the shared values, at the bottom.
LAYERS = [
    {"inputs", "rdf", "storage", "scoring"},
    {"text", "identity", "discovery", "inference", "wikidata", "questions"},
    {"assembly"},
    {"analysis"},
    {"views"},
    {"knowledge_base"},
    {"web", "rdflib_plugin"},
    {"cli"},
    {"__init__", "__main__"},
]


def layer(part):
    return next((number for number, parts in enumerate(LAYERS, 1) if part in parts), 0)


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                package, *parts = ".".join(filter(None, [getattr(node, "module", ""), alias.name])).split(".")
                if package == "tfwin_kb":
                    yield parts[0]


def test_imports_run_one_way():
    found = {
        (path.relative_to(ROOT).parts[1].removesuffix(".py"), part)
        for path in ROOT.glob("tfwin_kb/**/*.py")
        for part in imported_parts(path)
    }
    between = {(user, used) for user, used in found if user != used and layer(used)}
    assert ("assembly", "inference") in between
    assert [(user, used) for user, used in between if layer(used) >= layer(user)] == []
    assert [used for user, used in between if user == "inference"] == []


@pytest.mark.parametrize(
    "command", [["--help"], ["query", "ASK {}"], ["ask", "Who was president of Mexico?"]]
)
def test_quick_commands_import_no_heavy_library(command, demo_kb):
    arguments = [command[0], *([demo_kb.path, command[1]] if command[1:] else [])]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tfwin_kb", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in imported
    assert not imported & {"pandas", "numpy", "pyarrow", "rdflib"}


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    script = """
from tfwin_kb import KnowledgeBase, demo, resources
kb = KnowledgeBase.build(demo.NEWS, demo.ATTRIBUTES)
kb.validate(demo.REFERENCE)
assert kb.check().conforms and "Fox" in kb.ask(demo.QUESTION).text and "<svg" in kb.report()
print(resources.MAPPINGS)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == str(tmp_path / "tfwin_kb/mappings"), done.stderr
