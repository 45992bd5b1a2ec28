"""Scraped text as its author wrote it: without markup, entities, mojibake or a name that is cut off."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

_BLOCKS = "p div br li ul ol h1 h2 h3 h4 h5 h6 tr td th blockquote figcaption figure title article section hr"
_INLINE = "a b i u em strong span font img small sup sub mark abbr cite time script style html body"
_GLUED = "The|This|That|These|There|They|He|She|But|When|After|While|According"


class Damage(NamedTuple):
    sign: str  # a regular expression that both Python and Arrow can run
    mend: Callable[[str], str]


def _without_html(text: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(text)
    page.strip_tags(["script", "style"])
    for block in page.css(", ".join(_BLOCKS.split())):
        block.insert_before("\n" if block.tag == "br" else "\n\n")
        block.insert_after("" if block.tag == "br" else "\n\n")
    return page.root.text() if page.root else ""


def _without_markdown(text: str) -> str:
    text = re.sub(r"\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]]{1,200})\]\]", r"\1", text)
    text = re.sub(r"!?\[([^\[\]]{0,200})\]\((?:https?:|/)[^\s)]{0,2000}\)", r"\1", text)
    return re.sub(r"(\*\*|''')(\w[^*\n]{0,200}?)\1", r"\2", text)


def _without_mojibake(text: str) -> str:
    import ftfy

    return "\n".join(line if line.isascii() else ftfy.fix_encoding(line) for line in text.split("\n"))


def _without_cut_name(text: str) -> str:
    """A feed cuts its texts anywhere, so the words with capitals before its last dots may be half a name."""
    head, tail = text[:-200], text[-200:]
    return head + re.sub(
        rf"(?:(?<!\S)[A-ZÀ-Þ]\S*\s+(?:[a-z]{{2,3}}[ -]){{0,2}})*(?<!\S)[A-ZÀ-Þ]\S*?{_CUT}", "…", tail
    )


_CUT = r" ?\[?(?:…|\.\.\.)\]?\s*(?:\[\+\d+ chars\]|(?i:read more|continue reading)\W{0,5})?\s*$"
# In this order, since one repair may bring another damage to light.
DAMAGES = (
    Damage(rf"(?i:</?(?:{'|'.join((_BLOCKS + ' ' + _INLINE).split())})(?:/?>|\s+[/a-z]))", _without_html),
    Damage(r"&(?:#\d+|#[xX][0-9a-fA-F]+|[a-zA-Z]{2,8});", lambda text: html.unescape(html.unescape(text))),
    Damage("[ÂÃÄÅ][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|â[€\x80]", _without_mojibake),
    Damage(r"\]\((?:http|/)|\[\[|\*\*\w|'''", _without_markdown),
    # Soft hyphens and the other characters that have no width.
    Damage("[\xad\u200b\u2060\ufeff]", lambda text: re.sub("\xad\r?\n?|[\u200b\u2060\ufeff]", "", text)),
    Damage("[\u0300-\u036f]", lambda text: unicodedata.normalize("NFC", text)),
    Damage(
        rf"[a-z][a-z](?:{_GLUED}) [a-z]",
        lambda text: re.sub(rf"(?<=[a-z][a-z])(?=(?:{_GLUED}) [a-z])", "\n\n", text),
    ),
    Damage(rf"[\wÀ-ž]{_CUT}", _without_cut_name),
)
_ANY_SIGN = "|".join(each.sign for each in DAMAGES)


def repair(texts: pa.Array) -> pa.Array:
    """The same texts, mended. One pass finds the few that need it."""
    damaged = pc.match_substring_regex(texts, _ANY_SIGN)
    if not damaged.true_count:
        return texts
    mended = [_mended(text) for text in texts.filter(damaged).to_pylist()]
    return pc.replace_with_mask(texts, damaged, pa.array(mended, texts.type))


def _mended(text: str) -> str:
    for damage in DAMAGES:
        if re.search(damage.sign, text):
            text = damage.mend(text)
    return text
