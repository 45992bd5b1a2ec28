"""Articles in feeds and other XML, in SGML, in web pages and in plain text, as records."""

import re
from typing import Any
from xml.etree import ElementTree

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.records import Records
from tfwin_kb.inputs.sources import Source

ITEMS = ("item", "entry", "article", "document", "doc", "record", "row", "newsitem")
# The fields of a picture and of WordPress's excerpt have the same names as the article's.
_ASIDE = re.compile(r"\{http://(?:search.yahoo.com/mrss|wordpress.org/export/.*/excerpt)")
_PUBLISHED = ", ".join(
    f'meta[{attribute}="{name}" i]'
    for attribute in ("property", "name", "itemprop")
    for name in ("article:published_time", "datePublished", "pubdate", "date", "dc.date", "dc.date.issued")
)
_TIME = 'time[itemprop="datePublished"], time[pubdate], article time'
_FIELDS = "title|headline|subject|date|published|url|link|id|author|source|from|to"
# Markdown's front matter may have any other keys too.
_HEADING = re.compile(rf"(?i)---\n(?=\w+:)(?:.*\n){{1,99}}?---\n|(?:---\n)?(?:(?:{_FIELDS}): .*\n)+")
_YEAR, _MONTH, _DAY = r"(?<!\d)(1[6-9]\d\d|20\d\d)", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
# A month or a year counts only as a folder's name, since files are also numbered: 1999.txt, 2000.txt.
_DATES_IN_PATH = (
    rf"{_YEAR}[-_./]?{_MONTH}[-_./]?{_DAY}(?:\d{{6}})?(?!\d)",
    rf"/{_YEAR}[-_/]{_MONTH}/",
    rf"/{_YEAR}/",
)


def feed(source: Source) -> Records:
    """Any XML file whose items have their fields as elements or attributes. It names its own encoding."""
    number = 0
    try:
        for _, element in ElementTree.iterparse(source.open()):
            if _local(element) in ITEMS and len(element):
                for block in (each for each in element.iter() if _local(each) in ("p", "br", "li")):
                    block.tail = f"\n\n{block.tail or ''}"
                record = element.attrib | {
                    _local(field): field.get("href") or "".join(field.itertext())
                    for field in element
                    if field.get("rel", "alternate") == "alternate" and not _ASIDE.match(field.tag)
                }
                if "p" in record:  # paragraphs that stand directly in the item
                    record.setdefault(
                        "text", "\n\n".join("".join(p.itertext()) for p in element.findall("{*}p"))
                    )
                yield (number := number + 1), record, sum(map(len, record.values()))
                element.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(source, f"not well-formed XML ({error})") from None
    if not number:
        raise InputError(source, f"the XML has no records, in elements named {', '.join(ITEMS)}")


def sgml(source: Source) -> Records:
    """`<DOC>` after `<DOC>`, as in Gigaword and TREC. No XML parser takes them, and the id holds the date."""
    number, rest, text = 0, "", lines.Text(source)
    while block := text.read(lines.BLOCK_BYTES):
        *whole, rest = (rest + block).split("</DOC>")
        for each in whole:
            record = dict(re.findall(r"(?s)<(DOCNO|HEADLINE|TEXT)>(.*?)</\1>", each))
            name = record.pop("DOCNO", "") or "".join(re.findall(r'<DOC id="([^"]*)', each))
            record |= {"id": name, "date": date_in_path(name)}
            yield (number := number + 1), ValueError(text.fault) if "\0" in each else record, len(each)
        if len(rest) > limits.LINE_BYTES:
            break
    if rest.strip():
        raise InputError(source, f"the <DOC> after {number:,} record(s) is not closed")


def parse_page(source: Source) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(_whole_text(source))
    page.strip_tags(["style", "nav", "aside", "footer", "figure"])
    return page


def web_page(source: Source) -> Records:
    page = parse_page(source)

    def first(selector: str, attribute: str) -> str:
        return next((node.attributes.get(attribute) or "" for node in page.css(selector)), "")

    in_script = re.search(
        r'"datePublished"\s*:\s*"([^"]*)"', " ".join(node.text() for node in page.css("script"))
    )
    page.strip_tags(["script"])
    text = "\n\n".join(node.text() for node in page.css("article p") or page.css("p"))
    record = {
        "title": next((node.text() for node in page.css("h1") or page.css("title")), ""),
        "date": first(_PUBLISHED, "content") or (in_script[1] if in_script else first(_TIME, "datetime")),
        "url": first('link[rel="canonical"]', "href") or first('meta[property="og:url"]', "content"),
        "text": text,
    }
    yield 1, record, len(text)


def plain_text(source: Source, date: str) -> Records:
    """One article. It may begin with lines such as "Date: ...", or with its title above an empty line."""
    text, record = _whole_text(source).lstrip(), {}
    if heading := _HEADING.match(text):
        pairs = re.findall(r"(?im)^(title|headline|date|published|url|link|id): (.*)", heading[0])
        record = {name.lower(): value.strip("\"' ") for name, value in pairs}
        text = text[heading.end() :].removeprefix("---\n")
    elif title := re.match(r"(?:# )?(.{0,200}[^.\s]) *\n\n(?=\s*\S)", text):
        record, text = {"title": title[1]}, text[title.end() :]
    yield 1, {"date": record.pop("published", date), **record, "text": text}, len(text)


def date_in_path(name: str) -> str:
    found = (re.findall(form, "/" + re.sub(r"[:\\]", "/", name)) for form in _DATES_IN_PATH)
    parts = next((each[-1] for each in found if each), "")
    return parts if isinstance(parts, str) else "-".join(parts)


def _whole_text(source: Source) -> str:
    text = lines.Text(source, strict=True)
    whole = text.read(limits.LINE_BYTES, whole_lines=False)
    if text.read(1, whole_lines=False):
        raise InputError(source, limits.exceeded("it", limits.LINE_BYTES))
    return whole


def _local(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2].lower()
