import pytest

from tfwin_kb.names import fold, readable


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("charles_de_gaulle", "Charles de Gaulle"),
        ("george_w._bush", "George W. Bush"),
        ("jean-bertrand_aristide", "Jean-Bertrand Aristide"),
        ("john_paul_ii", "John Paul II"),
        ("paul_o'neill", "Paul O'Neill"),
        ("mary_mcaleese", "Mary McAleese"),
        ("FC St. Pauli", "FC St. Pauli"),
    ],
)
def test_labels(name, label):
    assert readable(name) == label


def test_folding_ignores_case_accents_and_punctuation():
    assert fold("Lech Wałęsa") == fold("lech_walesa") == "lech walesa"
