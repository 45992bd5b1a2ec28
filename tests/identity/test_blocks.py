import numpy as np
import pytest

from tfwin_kb.identity import blocks


def compared(spellings, groups=None):
    group = np.array(groups or [0] * len(spellings), "int16")
    item, key = blocks.name_keys(spellings, np.arange(len(spellings)), group)
    return list(zip(*(each.tolist() for each in blocks.sharing(item, key, 40)), strict=True))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bob Weller", "R. Weller"),
        ("Marta Olivares", "Marta Olivarte"),
        ("Abdel Aziz Karim", "Abdelaziz Karim"),
        ("Tanaka Hiro", "Hiro Tanaka"),
        ("Ana Ruiz", "Maria Ana Ruiz Soto"),
        ("Sukarno", "SUKARNO"),
    ],
)
def test_like_names_are_compared_only_within_a_group(one, other):
    assert compared([one, "?", "Ivo Petrak", other]) == [(0, 3), (3, 0)]
    assert compared([one, other], [0, 1]) == []


def test_there_may_be_no_names_or_no_words():
    assert compared([]) == compared(["?", "!"]) == []


def test_a_key_says_nothing_once_too_many_answer_to_it():
    item, key = np.array([0, 1, 1, 2, 3]), np.array([7, 7, 7, 7, 7])
    asks, answers = item == 0, (item == 1) | (item == 2)
    assert [each.tolist() for each in blocks.sharing(item, key, 2, asks, answers)] == [[0, 0], [1, 2]]
    assert [each.tolist() for each in blocks.sharing(item, key, 1, asks, answers)] == [[], []]
