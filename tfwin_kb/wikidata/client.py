"""The one client: it gathers many small questions into few requests, and remembers the answers."""

import logging
from collections import defaultdict
from collections.abc import Collection, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tfwin_kb.errors import ServiceError
from tfwin_kb.progress import track
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.wikidata import connection, own_graphs
from tfwin_kb.wikidata.cache import Cache
from tfwin_kb.wikidata.queries import ROW_LIMIT, Query
from tfwin_kb.wikidata.source import Row, Source, TooHeavyError, TurnedAwayError

TIME_OUTS_IN_A_ROW = 6  # enough to bring the largest batch down to one key
ANSWERS_BEFORE_GROWING = 20

Result = TypeVar("Result")
Questions = Mapping[Query, Collection[str]]
Answers = Mapping[Query, Mapping[str, list[Row]]]
# A piece of work that yields its questions, is sent their answers, and returns its result. Many run side by
# side, so each can be written for one entity and still share its requests with all the others.
Inquiry = Generator[Questions, Answers, Result]

logger = logging.getLogger(__name__)


def open_sources(source: str | None) -> list[Source]:
    """The source that was named. Without one: Wikidata's query services, in the order to try them."""
    if source is None or connection.is_url(source):
        from tfwin_kb.wikidata.endpoint import Endpoint

        return [Endpoint(url) for url in (connection.SERVICES if source is None else [source])]
    from tfwin_kb.wikidata.rdf_file import RdfFile

    return [RdfFile(Path(source))]


@dataclass
class _Batch:
    """How many keys of one query a source takes at once."""

    largest: int
    size: int
    answers_in_a_row: int = 0

    def shrink(self, failed_size: int, timed_out: bool) -> None:
        # A time-out costs a minute, so it shrinks the batch faster than a reply that was only too long.
        self.size, self.answers_in_a_row = max(1, failed_size // (4 if timed_out else 2)), 0

    def answered(self) -> None:
        """The batch grows back slowly, since one heavy key may have shrunk it."""
        self.answers_in_a_row += 1
        if self.answers_in_a_row == ANSWERS_BEFORE_GROWING:
            self.size, self.answers_in_a_row = min(self.largest, 2 * self.size), 0


class Client:
    def __init__(self, sources: Sequence[Source], cache: Cache) -> None:
        """The sources hold the same data. Each is asked only once those before it are gone."""
        self._sources, self._cache = list(sources), cache
        self._answers: dict[Query, dict[str, list[Row]]] = defaultdict(dict)
        self._tried: dict[Query, set[str]] = defaultdict(set)
        self._batches: dict[Query, _Batch] = {}
        self._own_graphs: frozenset[str] | None = None
        self._time_outs = 0
        self._failures: list[str] = []
        self._heavy_key = ""

    @property
    def failure(self) -> str | None:
        """Why some questions went unanswered."""
        return (self._heavy_key if self._sources else "; ".join(self._failures)) or None

    def run(self, inquiries: Sequence[Inquiry[Result]]) -> list[Result | None]:
        """Each inquiry's result. One whose question went unanswered is never resumed, and gives None."""
        results: list[Result | None] = [None] * len(inquiries)
        waiting: dict[int, Questions | None] = dict.fromkeys(range(len(inquiries)))
        while waiting:
            wanted: dict[Query, set[str]] = defaultdict(set)
            for place, questions in list(waiting.items()):
                del waiting[place]
                try:
                    if questions is None:
                        questions = next(inquiries[place])
                    while self._answered(questions):
                        questions = inquiries[place].send(self._answers)
                except StopIteration as finished:
                    results[place] = finished.value
                    continue
                for query, keys in questions.items():
                    if untried := set(keys) - self._tried[query]:
                        wanted[query] |= untried
                        waiting[place] = questions
            stage = min((query.stage for query in wanted), default=0)
            for query, keys in wanted.items():
                if query.stage == stage:
                    self._answer(query, keys)
        return results

    def _answered(self, questions: Questions) -> bool:
        return all(self._answers[query].keys() >= set(keys) for query, keys in questions.items())

    def _answer(self, query: Query, keys: set[str]) -> None:
        self._tried[query] |= keys
        known = self._answers[query]
        known |= self._cache.read(query.text([]), keys)
        missing = sorted(keys - known.keys())
        for first in track(range(0, len(missing), query.batch), query.topic):
            rest = missing[first : first + query.batch]
            while rest and self._sources:
                rest = rest[self._ask(query, rest) :]

    def _ask(self, query: Query, keys: list[str]) -> int:
        """One request for the first of the keys. Gives how many of them need not be asked again."""
        source = self._sources[0]
        batch = self._batches.setdefault(query, _Batch(query.batch, query.batch))
        keys = keys[: batch.size]
        try:
            self._answers[query] |= self._fetch(source, query, keys)
        except TooHeavyError as error:
            self._time_outs += error.timed_out or self._own_graphs is None
            if self._time_outs >= TIME_OUTS_IN_A_ROW:
                self._give_up(error)
            elif len(keys) > 1:
                batch.shrink(len(keys), error.timed_out)
            elif self._own_graphs is not None:  # one key is too much; the others may still be answered
                self._heavy_key = f"{source.name}, asked about {keys[0]}: {error}"
                return 1
            return 0
        except ServiceError as error:
            self._give_up(error)
            return 0
        self._time_outs = 0
        batch.answered()
        return len(keys)

    def _fetch(self, source: Source, query: Query, keys: list[str]) -> dict[str, list[Row]]:
        if self._own_graphs is None:
            self._own_graphs = own_graphs.find(source)
        rows = source.select(query.text(keys, with_graphs=bool(self._own_graphs)))
        if len(rows) >= ROW_LIMIT:
            raise TooHeavyError(f"its answer has {ROW_LIMIT:,} rows or more", timed_out=False)
        answers: dict[str, list[Row]] = {key: [] for key in keys}
        for row in own_graphs.without(rows, self._own_graphs) if self._own_graphs else rows:
            key = row.pop("key", "")
            key = key if query.by_name else key.removeprefix(PREFIXES["wd"])
            if key not in answers:
                raise ServiceError("its reply answers another question")
            answers[key].append(row)
        self._cache.write(query.text([]), answers, source.name)
        return answers

    def _give_up(self, error: ServiceError) -> None:
        """A source that has failed is not asked again. The next one is, and the cache still answers."""
        self._failures.append(f"{self._sources.pop(0).name}: {error}")
        self._batches, self._own_graphs, self._time_outs = {}, None, 0
        if isinstance(error, TurnedAwayError):
            self._sources.clear()
        elif self._sources:
            logger.warning("%s. Turning to %s", self._failures[-1], self._sources[0].name)
