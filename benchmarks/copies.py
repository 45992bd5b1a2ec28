"""A large archive, made of copies of the newswire that no step can take for repeats."""

import datetime
import re
from collections import Counter
from pathlib import Path

import orjson
from isal import igzip

NEWSWIRE = "data/news/newswire-2006-2013.jsonl.gz"
WORDS = 21.6e6
_NAME = re.compile(r"\b[A-Z][a-z]{3,}\b")
_RARE = 2  # documents
_MARK = "\x01"


def make(shared: Path, folder: Path, count: int, new_names: bool = False) -> list[Path]:
    """Each copy is dated a week after the last, and its articles have their own ids and last lines.

    With `new_names`, each rare word with a capital is spelled anew in each copy. The names then grow as fast
    as the text, which is faster than in a real archive.
    """
    with igzip.open(shared / NEWSWIRE) as file:
        articles = list(map(orjson.loads, file))
    if new_names:
        _mark_rare_names(articles)
    paths = [folder / f"copy-{number:02}.jsonl.gz" for number in range(count)]
    for number, path in enumerate(paths):
        ending = "".join("bdgklmnprt"[int(digit)] + "o" for digit in str(number)) if number else ""
        with igzip.open(path, "wb", compresslevel=1) as file:
            for each in articles:
                date = datetime.date.fromisoformat(each["date"][:10]) + datetime.timedelta(weeks=number)
                own = {name: each[name].replace(_MARK, ending) for name in ("title", "text")}
                own["text"] += f"\n\nThis is copy {number}."
                own |= {"id": f"{number}-{each['id']}", "date": str(date), "url": f"{each['url']}?{number}"}
                file.write(orjson.dumps(own) + b"\n")
    return paths


def _mark_rare_names(articles: list[dict[str, str]]) -> None:
    documents = Counter(word for each in articles for word in set(_NAME.findall(each["text"])))
    marked = {word: word + _MARK for word, count in documents.items() if count <= _RARE}
    for each in articles:
        for name in ("title", "text"):
            each[name] = _NAME.sub(lambda found: marked.get(found[0], found[0]), each[name])
