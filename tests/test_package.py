import ast
import re
import shlex
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest

from tfwin_kb import english, entity_types, names, tables
from tfwin_kb.time.dates import MONTH_NAMES

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "tfwin_kb"


AS_VERBS = {"captain", "chair", "coach", "host"}  # questions use these titles as verbs


def layers():
    """The layer of each module, from the table in docs/architecture.md."""
    section = (ROOT / "docs/architecture.md").read_text("utf-8").split("## Layers")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (\d+) \|.*\|(.*)\|$", section, re.M)
    return {part: int(number) for number, parts in rows for part in re.findall(r"`(\w+)`", parts)}


@cache
def sources():
    """Each module's nodes, by its path within the package."""
    return {
        path.relative_to(PACKAGE).as_posix(): list(ast.walk(ast.parse(path.read_text("utf-8"))))
        for path in sorted(PACKAGE.rglob("*.py"))
    }


def part_of(path):
    return path.split("/")[0].removesuffix(".py")


def imports(nodes):
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                yield ".".join(filter(None, [getattr(node, "module", ""), alias.name])).split(".")


def literals(nodes):
    """The constants that the code works with: no docstring, and no message of an error."""
    prose = {id(each) for node in nodes if isinstance(node, ast.Raise) for each in ast.walk(node)}
    prose |= {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    return [node.value for node in nodes if isinstance(node, ast.Constant) and id(node) not in prose]


def texts(nodes):
    return [each for each in literals(nodes) if isinstance(each, str)]


def modules_with(find, outside=""):
    """What `find` gives for each module's nodes, where it gives anything."""
    found = {path: find(nodes) for path, nodes in sources().items() if part_of(path) != outside}
    return {path: what for path, what in found.items() if what}


def test_imports_run_one_way():
    layer = layers()
    assert {part_of(path) for path in sources()} == layer.keys()
    between = {
        (part_of(path), parts[0])
        for path, nodes in sources().items()
        for package, *parts in imports(nodes)
        if package == "tfwin_kb" and parts[0] != part_of(path)
    }
    assert ("assembly", "inference") in between
    # Only the shared values, in the first layer, may use each other.
    assert sorted((user, used) for user, used in between if layer[user] <= layer[used] != 1) == []
    assert [used for user, used in between if user == "inference" and layer[used] > 1] == []


@pytest.mark.parametrize(
    ("library", "owners"),
    [
        ("nicknames", {"names"}),
        ("rapidfuzz", {"names", "rdf"}),  # rdf compares SPARQL's keywords, and no names
        ("calendar", set()),
        ("datetime", {"wikidata"}),  # for the clock alone
    ],
)
def test_only_its_owner_compares_names_or_counts_days(library, owners):
    users = modules_with(lambda nodes: any(package == library for package, *_ in imports(nodes)))
    assert set(map(part_of, users)) == owners


@pytest.mark.parametrize(
    ("definition", "owner"),
    [
        ("Likeness", "names/degrees.py"),
        ("fold", "names/folding.py"),
        ("NameIndex", "names/index.py"),
        ("Date", "time/dates.py"),
        ("Span", "time/spans.py"),
        ("day_number", "time/calendar.py"),
        ("Spelling", "time/spellings.py"),
    ],
)
def test_a_shared_notion_is_defined_once(definition, owner):
    assert defining(definition) == [owner]


def defining(name):
    def defines(nodes):
        return any(
            isinstance(each, ast.ClassDef | ast.FunctionDef) and each.name == name for each in nodes[0].body
        )

    return list(modules_with(defines))


def test_difflib_only_suggests_the_word_that_was_meant():
    def compares(nodes):
        return any(
            isinstance(each, ast.Name | ast.Attribute) and "SequenceMatcher" in ast.unparse(each)
            for each in nodes
        )

    assert modules_with(compares) == {}


@pytest.mark.parametrize("word", ["Term", "Evidence", "Decision"])
def test_a_word_of_the_glossary_names_one_class(word):
    assert len(defining(word)) <= 1


@pytest.mark.parametrize(
    ("owner", "words"),
    [
        ("names", names.PARTICLES - {"in", "of", "at", "to", "do", "the"}),
        ("names", {"inc", "corp", "ltd", "plc", "llc", "gmbh"}),
        ("names", {"bill", "bob", "chuck", "jim", "mike", "tony"}),
        ("time", {*MONTH_NAMES, *(month[:3] for month in MONTH_NAMES)}),
        ("english", english.words("title") - names.vocabulary.TITLES_IN_NAMES - AS_VERBS),
        ("english", english.words("does", "undergoes") - set(tables.EVENTS)),
    ],
    ids=["particles", "legal forms", "nicknames", "months", "titles", "handover verbs"],
)
def test_only_its_owner_lists_a_kind_of_word(owner, words):
    """A rule may name a word or two. Four in one text or one collection are a list."""

    def listed(nodes):
        groups = [[text] for text in texts(nodes)]
        groups += [texts(each.elts) for each in nodes if isinstance(each, ast.Tuple | ast.List | ast.Set)]
        groups += [texts([*each.keys, *each.values]) for each in nodes if isinstance(each, ast.Dict)]
        found = (words & set(re.findall(r"[a-z]+", " ".join(group).lower())) for group in groups)
        return [sorted(each) for each in found if len(each) >= 4]

    assert len(words) >= 4
    found = modules_with(listed, outside=owner)
    found.pop("inputs/usual_names.py", None)  # names of columns, which happen to be titles
    assert found == {}


def test_only_time_knows_the_length_of_a_year():
    def lengths(nodes):
        return [
            each
            for each in literals(nodes)
            if isinstance(each, int | float) and (365 <= each <= 366 or each == 372)
        ]

    assert "time/calendar.py" in modules_with(lengths)
    assert modules_with(lengths, outside="time") == {}


def test_only_time_orders_the_months_and_days_of_a_date():
    """A regular expression for a date belongs to the one grammar. A file's path is no cell or sentence."""
    found = modules_with(lambda nodes: any("1[0-2]" in text for text in texts(nodes)), outside="time")
    assert list(found) == ["inputs/articles.py"]


def test_only_scoring_works_out_an_f1():
    def computes(nodes):
        return any(
            isinstance(each, ast.BinOp) and re.match(r"2 \* \S*(precision|recall)", ast.unparse(each))
            for each in nodes
        )

    assert list(modules_with(computes)) == ["scoring/years.py"]


def test_no_type_of_entity_is_a_literal():
    types = "|".join(each.name for each in entity_types.shipped())
    assert "COUNTRY" in types
    named = re.compile(rf"^(?:{types})$|\$(?:{types})\b")
    assert modules_with(lambda nodes: list(filter(named.search, texts(nodes)))) == {}


def test_no_module_outgrows_one_job():
    assert [path for path in sources() if (PACKAGE / path).read_text("utf-8").count("\n") > 400] == []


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


def test_the_demo_shows_dated_terms_and_its_hint_works_as_printed(tmp_path):
    def printed(command):
        return subprocess.run(
            command, shell=True, cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    shown = printed(f"{shlex.quote(sys.executable)} -m tfwin_kb demo")
    assert re.search(r"Dilma Rousseff +2011-01-01", shown)
    assert printed(shown.rpartition("explore it: ")[2]).endswith(" serve kb\n")
    assert (tmp_path / "kb/graph.ttl").exists()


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
