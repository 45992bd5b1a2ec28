"""The one client: it gathers many small questions into few requests, and remembers the answers."""

from collections import defaultdict
from collections.abc import Collection, Generator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from tfwin_kb.errors import ServiceError
from tfwin_kb.progress import track
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.wikidata import connection
from tfwin_kb.wikidata.cache import Cache
from tfwin_kb.wikidata.queries import ROW_LIMIT, Query
from tfwin_kb.wikidata.source import Row, Source, TooHeavyError

TIME_OUTS_IN_A_ROW = 3

Result = TypeVar("Result")
Questions = Mapping[Query, Collection[str]]
Answers = Mapping[Query, Mapping[str, list[Row]]]
# A piece of work that yields its questions, is sent their answers, and returns its result. Many run side by
# side, so each can be written for one entity and still share its requests with all the others.
Inquiry = Generator[Questions, Answers, Result]


def open_source(source: str) -> Source:
    if connection.is_url(source):
        from tfwin_kb.wikidata.endpoint import Endpoint

        return Endpoint(source)
    from tfwin_kb.wikidata.rdf_file import RdfFile

    return RdfFile(Path(source))


class Client:
    def __init__(self, source: Source, cache: Cache) -> None:
        self._source, self._cache = source, cache
        self._answers: dict[Query, dict[str, list[Row]]] = defaultdict(dict)
        self._gave_up = False
        self.failure: str | None = None

    def run(self, inquiries: Sequence[Inquiry[Result]]) -> list[Result | None]:
        """Each inquiry's result. One whose question went unanswered is never resumed, and gives None."""
        results: list[Result | None] = [None] * len(inquiries)
        ready = list(range(len(inquiries)))
        answers = None
        while ready:
            waiting: dict[int, Questions] = {}
            for place in ready:
                try:
                    inquiry = inquiries[place]
                    waiting[place] = next(inquiry) if answers is None else inquiry.send(answers)
                except StopIteration as finished:
                    results[place] = finished.value
            wanted: dict[Query, set[str]] = defaultdict(set)
            for questions in waiting.values():
                for query, keys in questions.items():
                    wanted[query].update(keys)
            for query, keys in wanted.items():
                self._answer(query, keys)
            answers = self._answers
            ready = [place for place, questions in waiting.items() if self._answered(questions)]
        return results

    def _answered(self, questions: Questions) -> bool:
        return all(key in self._answers[query] for query, keys in questions.items() for key in keys)

    def _answer(self, query: Query, keys: set[str]) -> None:
        known = self._answers[query]
        known |= self._cache.read(query.text([]), keys - known.keys())
        missing = sorted(keys - known.keys())
        size, time_outs = query.batch, 0
        for first in track(range(0, len(missing), query.batch), query.topic):
            rest = missing[first : first + query.batch]
            while rest and not self._gave_up:
                try:
                    known |= self._fetch(query, rest[:size])
                    rest, time_outs = rest[size:], 0
                except TooHeavyError as error:
                    time_outs += error.timed_out
                    if time_outs >= TIME_OUTS_IN_A_ROW:
                        self._fail(error)
                    elif min(size, len(rest)) > 1:
                        size = max(1, min(size, len(rest)) // (4 if error.timed_out else 2))
                    else:  # one key is too much; the others may still be answered
                        self.failure = f"{self._source.name}, asked about {rest.pop(0)}: {error}"
                except ServiceError as error:
                    self._fail(error)

    def _fetch(self, query: Query, keys: list[str]) -> dict[str, list[Row]]:
        rows = self._source.select(query.text(keys))
        if len(rows) >= ROW_LIMIT:
            raise TooHeavyError(f"its answer has {ROW_LIMIT:,} rows or more", timed_out=False)
        answers: dict[str, list[Row]] = {key: [] for key in keys}
        for row in rows:
            key = row.pop("key", "")
            key = key if query.by_name else key.removeprefix(PREFIXES["wd"])
            if key not in answers:
                raise ServiceError("its reply answers another question")
            answers[key].append(row)
        self._cache.write(query.text([]), answers)
        return answers

    def _fail(self, error: ServiceError) -> None:
        """A source that has failed is left in peace; the cache still answers."""
        self._gave_up, self.failure = True, f"{self._source.name}: {error}"
