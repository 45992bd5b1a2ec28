"""Small knowledge bases and a command runner, for any test."""

import shutil
import tempfile
import weakref
from functools import cache

import pandas as pd
from click.testing import CliRunner

from tfwin_kb import KnowledgeBase
from tfwin_kb.cli import main

CHILE = [
    ("chile", "ricardo_lagos", "2000", "2006"),
    ("chile", "michelle_bachelet", "2006", "2010"),
    ("chile", "sebastián_piñera", "2010-03-11", "2014-03"),
    ("chile", "michelle_bachelet", "2014", "2018"),
]


def facts(rows):
    return pd.DataFrame(rows, columns=["entity", "value", "start", "end"])


def kb_of(rows, attribute="president", out=None, **options):
    if rows is not CHILE or attribute != "president" or out or options:
        return KnowledgeBase.build(facts(rows), attribute, out, **options)
    # Most tests start from this one, and a copy takes a fiftieth of a build's time.
    folder = tempfile.mkdtemp(prefix="tfwin-kb-")
    kb = KnowledgeBase.open(shutil.copytree(_chile().path, folder, dirs_exist_ok=True))
    weakref.finalize(kb, shutil.rmtree, folder, ignore_errors=True)
    return kb


@cache
def _chile():
    return KnowledgeBase.build(facts(CHILE), "president")


def run(*arguments, exit_code=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def observation_file(path, rows):
    """Write (pattern, entity, value, year, count) rows in TFWIN's format."""
    lines = ["RANKPATTERN\tPATTERN\tENTITYPOS\tVALUEPOS\tRANKENTITYVALUETM\tENTITY\tVALUE\tTM\tCOUNT"]
    for pattern, *cells in rows:
        tokens = pattern.split()
        places = [tokens.index("$LOCATION.COUNTRY"), tokens.index("$PERSON")]
        lines.append("\t".join(map(str, [1, pattern, *places, 1, *cells])))
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def invented_observations():
    """Eight countries with three presidents each, a golfer, and later talk of the first president."""
    rows = []
    for number, country in enumerate(["ana", "bor", "cyl", "dun", "eth", "fos", "gal", "hex"]):
        for turn, surname in enumerate(["wright", "okafor", "lindqvist"]):
            for year in range(1990 + number + 6 * turn, 1996 + number + 6 * turn):
                holder = f"{country * 2}_{country}{surname}"
                rows.append(("$LOCATION.COUNTRY president $PERSON", country, holder, year, 20 + turn))
                rows.append(("president $PERSON of $LOCATION.COUNTRY", country, holder, year, 9))
        rows.append(("$LOCATION.COUNTRY golfer $PERSON", country, f"putter_{country}", 1999 + number, 12))
        first = f"{country * 2}_{country}wright"
        rows.append(("former $LOCATION.COUNTRY president $PERSON", country, first, 2004 + number, 5))
    return rows
