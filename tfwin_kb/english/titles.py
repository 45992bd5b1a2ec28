"""The one spelling of a role, and what kind of role it is."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from tfwin_kb.english.vocabulary import spellings, words

KINDS = OFFICE, OCCUPATION, RANK, DESCRIPTION, KIN = "office", "occupation", "rank", "description", "kin"

_MINISTRY = re.compile(
    r"(?P<before>(?:.+ )?)(?P<head>minister|secretary)(?:(?<=secretary) of state)? (?:of|for) "
    r"(?!state\b)(?P<portfolio>.+)"
)
_MINISTER = re.compile(r"(?P<portfolio>.+) (?P<head>minister|secretary)")
# A federation's own press says so to tell its ministers from a state's. "Federal affairs" is a portfolio.
_NATIONAL_MINISTER = re.compile(r"^(?:federal|union) (?!affairs|relations|territor)(?=.*\bminister\b)")
_PREPOSITION = re.compile(" (?:of|for|to|in) ")
_NUMBERED = re.compile(r"\d+(?:st|nd|rd|th)|\$ordinal")
# After "first" or "second", these make a title of their own: "first minister", "first deputy".
_RANKED = frozenset({"minister", "lady", "deputy", "vice", "secretary", "baseman"})


class Part(NamedTuple):
    """One role of a phrase."""

    role: str
    wording: str  # the phrase's words for it: "former ceo"
    qualifiers: frozenset[str]


class Title(NamedTuple):
    """What a phrase such as "former acting chairman and CEO" says."""

    roles: tuple[str, ...]  # "chair", "chief executive"
    qualifiers: frozenset[str]  # "former", "acting"
    parts: tuple[Part, ...]

    def has(self, *classes: str) -> bool:
        """Whether one of its qualifiers is in one of these classes of words, such as "past"."""
        return not self.qualifiers.isdisjoint(words(*classes))

    @property
    def is_numbered(self) -> bool:
        """As "the first president" and "the 48th president" are."""
        return self.has("ordinal") or any(_NUMBERED.search(part.wording) for part in self.parts)


def role(title: str) -> str:
    """The one spelling of a title, without its qualifiers. Of several titles, the first."""
    return next(iter(read_title(title).roles), "")


@lru_cache(maxsize=1 << 16)
def read_title(phrase: str) -> Title:
    """Split a phrase into its roles and its qualifiers. Its titles need not be known ones."""
    text = " ".join(re.findall(r"[\w$]+(?:'\w+)?|[,&/]", re.sub(r"\b(\w)\.", r"\1", phrase.lower())))
    text = re.sub("[,&/](?: and)?", "and", text)
    parts: dict[str, Part] = {}
    carried: list[str] = []
    for written in _coordinated([word for word in text.split() if word not in ("the", "a", "an")]):
        found: set[str] = set()
        roles = _spelled(_without_qualifiers(written, found))
        # "Former chairman and CEO" is both no longer, but "co-founder and CEO" shares only the first.
        carried = [] if found - words("epithet", "joint") else carried
        for each in filter(None, roles):
            parts.setdefault(each, Part(each, " ".join(carried + written), frozenset([*found, *carried])))
        carried = sorted(
            {*found, *carried} & words("past", "then", "coming", "acting", "ending", "beginning")
        )
    qualifiers = frozenset().union(*(part.qualifiers for part in parts.values()))
    return Title(tuple(parts), qualifiers, tuple(parts.values()))


@lru_cache(maxsize=1 << 16)
def kind_of_role(spelled: str) -> str:
    """One of KINDS for a role in its one spelling, or "" if its title is not known."""
    if spelled in words("loose_role"):
        return DESCRIPTION
    if is_listed_office(spelled):
        return OFFICE
    return next((kind for kind in KINDS if head_of(spelled) in words(kind)), "")


def is_office(spelled: str) -> bool:
    """Whether a role is a post that passes from holder to holder."""
    return kind_of_role(spelled) == OFFICE


def is_listed_office(spelled: str) -> bool:
    """Whether a role is one of the offices that are listed whole, or a deputy's of one."""
    return " ".join(word for word in spelled.split() if word not in words("lesser")) in words("office_role")


@lru_cache(maxsize=1 << 16)
def head_of(spelled: str) -> str:
    """The word that a role is a kind of: "minister" in "deputy minister of state"."""
    return _PREPOSITION.split(spelled)[0].rpartition(" ")[2]


def gathered(spelled: str) -> str:
    """What the titles of one office in several countries share: an education secretary is a minister."""
    first, _, rest = spelled.partition(" ")
    if first in ("vice", "deputy") and head_of(rest) in ("minister", "premier"):
        return f"deputy {'prime minister' if rest == 'premier' else gathered(rest)}"
    found = _MINISTER.fullmatch(spelled)
    ministerial = found and found["portfolio"].split()[-1] not in ("press", "cabinet", "state", "staff")
    if found and ministerial and found["portfolio"].split()[-1] in words("portfolio"):
        # A department goes by its first word: the secretary of health and human services is that of health.
        return f"{found['portfolio'].partition(' and ')[0]} minister"
    return spelled


def wordings(spelled: str) -> list[str]:
    """The ordinary ways to write a role, itself first. `role` gives the same for each."""
    forms = [spelled, *_others("role_spelling", spelled), *_others("spelling", spelled)]
    if (found := _MINISTER.fullmatch(spelled)) and found["portfolio"] in words("portfolio"):
        for portfolio in (found["portfolio"], *_others("portfolio_spelling", found["portfolio"])):
            forms += [f"{found['head']} {link} {portfolio}" for link in ("of", "for", "of the")]
            forms.append(f"{portfolio} {found['head']}")
    for form in list(forms):
        for word in form.split():
            forms += [re.sub(rf"\b{word}\b", other, form) for other in _others("spelling", word)]
    return [form for form in dict.fromkeys(forms) if form == spelled or role(form) == spelled]


def _others(name: str, first: str) -> list[str]:
    return [other for other, spelled in spellings(name).items() if spelled == first]


def _coordinated(phrase: list[str]) -> list[list[str]]:
    """Split at each "and" that stands between two titles, but not in "health and welfare minister"."""
    parts: list[list[str]] = [[]]
    for place, word in enumerate(phrase):
        if word == "and" and _has_title(parts[-1]) and _has_title(phrase[place + 1 :]):
            parts.append([])
        elif _is_second_title(parts[-1], word):
            parts.append([word])
        else:
            parts[-1].append(word)
    return parts


def _is_second_title(phrase: list[str], word: str) -> bool:
    """In "president general", "candidate senator" and "rival prime minister" a title follows another."""
    last = phrase[-1] if phrase else ""
    if word in words("rank") and last in words("office", "occupation") - words("lesser"):
        return f"{last} {word}" not in words("office_role") and (last, word) != ("consul", "general")
    describes = last in words("description", "kin") and last not in words("qualifier")
    return describes and word in words("title", "title_part", "portfolio")


def _has_title(phrase: list[str]) -> bool:
    return any(word in words("title") and word not in words("portfolio") for word in phrase)


def _without_qualifiers(phrase: list[str], found: set[str]) -> str:
    def take(match: re.Match[str]) -> str:
        following = match.string[match.end() :].split()
        ranked = match[0] in ("first", "second") and following[:1] and following[0] in _RANKED
        # A "Republican chairman" heads the party there, and not the county or the town.
        of_party = match[0] in words("party_word") and any(each.startswith("chair") for each in following)
        if (
            ranked
            or of_party
            or match.string[: match.start()].endswith(" of ")
            or (match[0] in words("title") and not following)
        ):
            return match[0]
        found.add(match[0])
        return ""

    return " ".join(_qualifier().sub(take, " ".join(phrase)).split()).removeprefix("and ")


@cache
def _qualifier() -> re.Pattern[str]:
    listed = sorted(words("qualifier", "honorific"), key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(listed)}|{_NUMBERED.pattern})(?!\S)")


def _spelled(title: str) -> list[str]:
    title = " ".join(spellings("spelling").get(word, word) for word in title.split())
    title = title.removeprefix("co ")  # from "cofounder"
    title = _NATIONAL_MINISTER.sub("", title)
    if "secretary" not in title:
        title = title.removeprefix("under ")  # "Under President Ruiz, ..."
    if found := _MINISTRY.fullmatch(title):
        before, head, portfolio = found.groups()
    elif found := _MINISTER.fullmatch(title):
        lesser = re.match(rf"(?:(?:{'|'.join(words('lesser'))}|first) )*", title)
        before, head = lesser[0] if lesser else "", found["head"]
        portfolio = found["portfolio"][len(before) :]
    else:
        return [_whole(title)]
    portfolios = spellings("portfolio_spelling")
    # A minister of "economy and finance" has both posts; a department's name is one.
    several = head == "minister" and portfolio not in portfolios
    parts = portfolio.split(" and ") if several else [portfolio]
    return [_whole(" ".join(f"{before}{portfolios.get(part, part)} {head}".split())) for part in parts]


def _whole(title: str) -> str:
    """The listed spelling, which a deputy's title follows: "deputy chief executive officer"."""
    listed, (first, _, rest) = spellings("role_spelling"), title.partition(" ")
    if title in listed:
        return listed[title]
    return f"{first} {_whole(rest)}" if rest and first in words("lesser") else title
