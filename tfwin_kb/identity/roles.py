"""What a row's role and wording say about where and when it can be placed."""

import re
from functools import cache, lru_cache

from tfwin_kb import english, entity_types, mapping, patterns
from tfwin_kb.english.titles import head_of


def role_in(pattern: str) -> str:
    """The role that a pattern spells, for rows that were stored without one."""
    words = [word for word in pattern.split(" ") if not patterns.is_mention(word)]
    known = english.words("title", "title_part", "portfolio")
    last = max((place for place, word in enumerate(words) if word in english.words("title")), default=-1)
    first = last
    while first > 0 and words[first - 1] in known:
        first -= 1
    return english.role(" ".join(words[first : last + 1])) if last >= 0 else ""


def is_one_of_many(pattern: str) -> bool:
    """Whether a wording makes its title a rank that others at the body have too."""
    return bool(_one_of_many().search(f" {pattern}"))


def is_aside(pattern: str) -> bool:
    """Such a title is often followed by words that were not read, and which say whose it is."""
    return f"${entity_types.person().name} , " in pattern and " 's " not in pattern and " its " not in pattern


def is_executive(role: str) -> bool:
    return role in english.words("executive_role")


@lru_cache(maxsize=1 << 14)
def office_of(role: str) -> str:
    """One of the titles under which the same holder may be named."""
    return _shipped_offices().get(role) or english.gathered(role)


@lru_cache(maxsize=1 << 14)
def is_office(role: str) -> bool:
    return english.is_office(role)


@lru_cache(maxsize=1 << 14)
def described_office(role: str) -> str:
    """The office in a role that opens with a word of no title: "crimean prime minister"; or ""."""
    first, _, rest = role.partition(" ")
    return "" if first in english.words("title", "title_part", "portfolio", "lesser") else office_of(rest)


def has_one_holder(role: str) -> bool:
    office = office_of(role)
    return is_office(role) and (office in english.words("leading") or office in _shipped_offices())


@lru_cache(maxsize=1 << 14)
def is_ministerial(role: str) -> bool:
    """Such a title is a government's, wherever it is used."""
    return head_of(office_of(role)) == "minister"


@lru_cache(maxsize=1 << 14)
def bodies_have(role: str) -> bool:
    """Whether companies, clubs and colleges use the title too."""
    return any(head_of(role) in each.titles for each in entity_types.shipped() if each.is_body)


@lru_cache(maxsize=1 << 14)
def is_national(role: str) -> bool:
    """Whether a country's own press may use the title, with no more said, for the national office."""
    return role in english.words("national_office") or (is_ministerial(role) and is_office(role))


@cache
def _one_of_many() -> re.Pattern[str]:
    ranks = "|".join(sorted(english.words("shared_rank")))
    # Starting with a space makes the search quick, so each pattern is given one in front.
    return re.compile(
        rf" (?:an? (?:\S+ )?(?:{ranks})(?!\S)|(?<=. )(?:(?<!executive )(?:{ranks}) at|(?:{ranks}) with) )"
    )


@cache
def _shipped_offices() -> dict[str, str]:
    """From the shipped mappings alone, so that the choice of attributes changes no observation."""
    offices = [each for each in mapping.all_shipped() if each.is_office and each.entity_type.is_country]
    return {role: english.role(each.noun) for each in offices for role in each.roles}
