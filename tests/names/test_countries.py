import subprocess
import sys

import pytest

from tfwin_kb.names import countries


@pytest.mark.parametrize(
    ("spelling", "country"),
    [
        ("Mexican", "Mexico"),
        ("united_states", "United States"),
        ("the U.S.", "United States"),
        ("cote_d'ivoire", "Ivory Coast"),
        ("Zaire", "Democratic Republic of the Congo"),
        ("Republic of the Philippines", "Philippines"),
        ("republic of china", "Taiwan"),
        ("Nigerien", "Niger"),
        ("Atlantis", None),
        ("", None),
    ],
)
def test_any_spelling_gives_the_canonical_name(spelling, country):
    assert countries.canonical(spelling) == country


def test_a_shared_spelling_names_no_one_country():
    assert countries.canonical("Korea") is None
    assert countries.meanings("korea") == ("North Korea", "South Korea")


def test_every_spelling_leads_back_to_its_country():
    for country in countries.names():
        assert countries.canonical(country) == country
        assert all(country in countries.meanings(spelling) for spelling in countries.spellings(country))


def test_needs_no_pandas():
    script = "import sys, tfwin_kb.names.countries as c; c.canonical('x'); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
