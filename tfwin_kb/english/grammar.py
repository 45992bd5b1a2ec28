"""The grammar that messages and answers need."""

import re
from collections.abc import Sequence

_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|eu)[aeiou]")


def plural(noun: str) -> str:
    """The plural of a noun phrase: "ministers of foreign affairs"."""
    head, *rest = re.split(r"(?= (?:of|for|in) )", noun, maxsplit=1)
    for ending, changed in (("(?<![aeiou])y", "ies"), ("(?<=[sxz])|(?<=[cs]h)", "es"), ("(?<=wi)fe", "ves")):
        if found := re.search(f"(?:{ending})$", head):
            return head[: found.start()] + changed + "".join(rest)
    return (f"{head[:-3]}men" if head.endswith("man") else f"{head}s") + "".join(rest)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def with_article(noun: str) -> str:
    return f"an {noun}" if _VOWEL_SOUND.match(noun) else f"a {noun}"


def ordinal(number: int) -> str:
    is_teen = number // 10 % 10 == 1
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(phrases: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def abridged(phrases: Sequence[str], most: int) -> list[str]:
    """The first few phrases and, in place of the rest, "12 more"."""
    return [*phrases[:most], f"{len(phrases) - most:,} more"] if len(phrases) > most else list(phrases)
