"""A large archive, made of copies of the newswire that no step can take for repeats."""

import datetime
import re
from collections import Counter
from pathlib import Path

import orjson
from isal import igzip

NEWSWIRE = "data/news/newswire-2006-2013.jsonl.gz"
_NAME = re.compile(r"\b([A-Z][a-z]{3,})\b")
_RARE = 2  # documents
_ALPHABETS = ("bcdfghjklmnpqrstvwxyz", "aeiou")


def make(shared: Path, folder: Path, count: int, new_names: bool = False) -> list[Path]:
    """Each copy is dated a week after the last, and its articles have their own ids and last lines.

    With `new_names`, each rare word with a capital is another word in each copy. 47 copies then have about
    ten times the names of one, as a real archive would: twice the newswire's articles have 1.53 times theirs.
    """
    with igzip.open(shared / NEWSWIRE) as file:
        articles = list(map(orjson.loads, file))
    texts = _around_rare_names(articles) if new_names else [[each["text"]] for each in articles]
    paths = [folder / f"copy-{number:02}.jsonl.gz" for number in range(count)]
    for number, path in enumerate(paths):
        cipher = cipher_of(number)
        with igzip.open(path, "wb", compresslevel=1) as file:
            for each, pieces in zip(articles, texts, strict=True):
                text = "".join(
                    piece.translate(cipher) if at % 2 else piece for at, piece in enumerate(pieces)
                )
                own = {
                    "id": f"{number}-{each['id']}",
                    "date": datetime.date.fromisoformat(each["date"]) + datetime.timedelta(weeks=number),
                    "url": f"{each['url']}?{number}",
                    "text": f"{text}\n\nThis is copy {number}.",
                }
                file.write(orjson.dumps(each | own) + b"\n")
    return paths


def cipher_of(number: int) -> dict[int, int]:
    """Moves each consonant and each vowel so many places on."""
    moved = "".join(each[number % len(each) :] + each[: number % len(each)] for each in _ALPHABETS)
    plain = "".join(_ALPHABETS)
    return str.maketrans(plain + plain.upper(), moved + moved.upper())


def _around_rare_names(articles: list[dict[str, str]]) -> list[list[str]]:
    """Each text in pieces, of which every second one is a rare name."""
    documents = Counter(word for each in articles for word in set(_NAME.findall(each["text"])))
    marked = {word: f"\0{word}\0" for word, count in documents.items() if count <= _RARE}
    texts = (_NAME.sub(lambda found: marked.get(found[0], found[0]), each["text"]) for each in articles)
    return [each.split("\0") for each in texts]
