"""The phrases that a question may hold: its grammar, English titles and verbs, and each attribute's words."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from tfwin_kb import english, entity_types
from tfwin_kb.english.events import UNDERGOES
from tfwin_kb.english.grammar import plural
from tfwin_kb.english.vocabulary import PARTICIPLE, PRESENT
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import fold
from tfwin_kb.questions.meaning import END, START
from tfwin_kb.resources import data_lines

_PREPOSITIONS = frozenset({"for", "with", "at", "to", "in", "of", "on", "over", "by"})
# Kinds of phrase that stand for each attribute whose noun is in a class of English words, and their forms.
_GENERAL_ROLES = {
    "lead_verb": ("leading", "verb"),
    "lead_state": ("leading", "state"),
    "lead_noun": ("leading", "noun"),
    "power": ("leading", "state"),
    "head_of_state": ("head_of_state", "noun"),
    "head_of_government": ("head_of_government", "noun"),
}
# Words that change a question in a way that the graph cannot answer.
_HEDGES = ("lesser", "coming", "joint", "seeking", "modal", "denial", "doubt", "kin", "chosen")


class Entry(NamedTuple):
    """What a phrase means."""

    kind: str
    is_plural: bool = False  # for a verb, the present tense
    attributes: frozenset[str] = frozenset()  # of a word for some attributes, whose kind is "role"
    forms: frozenset[str] = frozenset()  # noun, verb, state ("in charge") or tenure ("presidency")
    types: frozenset[str] = frozenset()  # of a word such as "country"
    edge: str = ""  # of an attribute's own verb, such as "marry"
    event: str = ""  # of a verb that starts or ends any office
    role: str = ""  # the title, in its one spelling
    is_leading: bool = False


def phrases(attributes: Mapping[str, Attribute]) -> dict[str, Entry]:
    """Every phrase, folded as names are."""
    found = _english() | _types(attributes.values()) | _grammar()
    nouns = {name: set(map(english.role, each.wording.nouns)) for name, each in attributes.items()}
    meant = {
        words: frozenset(name for name in attributes if nouns[name] & english.words(words))
        for words, _ in _GENERAL_ROLES.values()
    }
    for phrase, entry in found.items():
        if entry.kind in _GENERAL_ROLES:
            words, form = _GENERAL_ROLES[entry.kind]
            is_leading = words == "leading"
            found[phrase] = Entry(
                "role", entry.is_plural, meant[words], frozenset([form]), is_leading=is_leading
            )
    own: dict[str, Entry] = {}
    for name, attribute in attributes.items():
        for phrase, entry in _wording(attribute):
            earlier = own.get(phrase) or found.get(phrase) or entry
            if "verb" in entry.forms and earlier.kind in ("hold", START, END):
                continue  # "serve" or "join" means the same for every attribute
            if earlier.kind != "role":
                earlier = entry
            own[phrase] = earlier._replace(
                attributes=earlier.attributes | {name}, forms=earlier.forms | entry.forms
            )
    return found | own


def kinds() -> list[str]:
    listed = (line.partition(":")[0] for line in _lines())
    return sorted({*listed, "role", "type", "title", "ousted", "acting"})


def _wording(attribute: Attribute) -> Iterator[tuple[str, Entry]]:
    """An attribute's phrases. Its verbs are what a value does to the entity."""

    def entry(form: str, is_plural: bool = False, edge: str = "", role: str = "") -> Entry:
        return Entry("role", is_plural, forms=frozenset([form]), edge=edge, role=role)

    for title in dict.fromkeys([*attribute.wording.nouns, attribute.name, *sorted(attribute.roles)]):
        role = english.role(title.replace("_", " "))
        for noun in dict.fromkeys(filter(None, map(fold, [title, *english.wordings(role)]))):
            is_tenure = noun != fold(attribute.noun) and noun.endswith(("cy", "ship", "age"))
            for form, is_plural in ((noun, False), (plural(noun), True)):
                yield form, entry("tenure" if is_tenure else "noun", is_plural or _is_plural(noun), role=role)
            yield from ((f"{noun}{ending}", entry("tenure", role=role)) for ending in ("ship", "ial"))
            if len(noun) <= 3:
                yield " ".join(noun), entry("noun", role=role)  # C.E.O.
    edges = dict.fromkeys(attribute.start_verbs, START) | dict.fromkeys(attribute.end_verbs, END)
    for verb in dict.fromkeys([*(attribute.wording.verbs or _guessed_verbs(fold(attribute.noun))), *edges]):
        head, *rest = fold(verb).removeprefix("be ").split() or [""]
        # A preposition may stand far from its verb: "for which team did she play".
        for tail in [rest, rest[:-1]] if rest and rest[-1] in _PREPOSITIONS else [rest]:
            if head.endswith("ed") and rest:
                yield " ".join([head, *tail]), entry("state")
            elif head:
                forms = english.inflected(head)
                yield from (
                    (" ".join([each, *tail]), entry("verb", each == forms[1], edges.get(verb, "")))
                    for each in forms
                )


def _is_plural(noun: str) -> bool:
    """English lists a few plurals among the spellings of a title."""
    return any(
        word[:-1] in english.words("title") and word.endswith("s")
        for word in noun.split()[-1:] + noun.split()[:1]
    )


def _guessed_verbs(noun: str) -> list[str]:
    """What a "captain", an "editor" or an "owner" does, where the mapping does not say."""
    agent = re.fullmatch(r"(\w{4,}|own)[eo]r", noun)
    return [agent[1]] if agent else [noun] if noun in ("captain", "chair", "host", "coach") else []


def _types(attributes: Iterable[Attribute]) -> dict[str, Entry]:
    """A word for one kind of body will do for any: a club is an organisation."""
    used = [kind for each in attributes for kind in (each.entity_type, each.value_type)]
    known = {each.name: each for each in (*entity_types.shipped(), *used) if each in used or not each.kind_of}
    bodies = frozenset(name for name, each in known.items() if each.is_body)
    found: dict[str, Entry] = {}
    for name, kind in known.items():
        for noun in map(fold, kind.nouns or [kind.noun]):
            for phrase in (noun, plural(noun), *["people"] * kind.is_person):
                types = found.get(phrase, Entry("")).types | (bodies if kind.is_body else {name})
                found[phrase] = Entry("type", phrase != noun, types=types)
    return found


def _english() -> dict[str, Entry]:
    """Titles that no attribute has, hedges, and the verbs of starting, ending and succeeding."""
    found: dict[str, Entry] = {}
    for title in sorted(english.words("title", "office_role"), reverse=True):  # a plural before its singular
        found |= {fold(title): Entry("title"), plural(fold(title)): Entry("title", True)}
    classes = dict.fromkeys(_HEDGES, "refused") | {
        "honorific": "filler",
        "acting": "acting",
        "succession": "succeed",
        "handing": "precede",
    }
    for words, kind in classes.items():
        found |= {fold(phrase): Entry(kind) for phrase in english.words(words)}
    # "Female" and "socialist" narrow a question, and must not pass for slips or surnames.
    found |= {word: Entry("refused") for word in english.words("epithet") if " " not in word}
    for each in english.handovers():
        if each.event == "elected":  # a vote may come months before the term, and the graph has no votes
            found[each.text] = Entry("refused")
        elif each.frame != UNDERGOES:
            found[each.text] = Entry(each.edge, each.form == PRESENT, event=each.event)
        elif each.form == PARTICIPLE:
            found[each.text] = Entry("installed" if each.edge == START else "ousted", event=each.event)
    return found


def _grammar() -> dict[str, Entry]:
    found = {}
    for line in _lines():
        kind, _, listed = line.partition(": ")
        for pattern in listed.split(", "):
            for phrase, form in english.spelled_out(pattern):
                for text, is_plural in _with_plural(phrase):
                    # A phrase that is listed as it stands wins over the same one made by a rule.
                    if text == pattern or text not in found:
                        found[text] = Entry(kind, is_plural or form == PRESENT)
    return found


def _with_plural(phrase: str) -> Iterator[tuple[str, bool]]:
    yield phrase.replace("+", ""), False
    if "+" in phrase:
        yield re.sub(r"(\w+)\+", lambda noun: plural(noun[1]), phrase), True


def _lines() -> list[str]:
    return list(data_lines(Path(__file__).with_suffix(".txt")))
