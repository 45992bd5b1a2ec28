"""An entity's terms on Wikidata: the copies of each put together, and their disagreements named."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tfwin_kb.rdf.vocabulary import QUALIFIERS
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.items import DIED, DISSOLVED, Item
from tfwin_kb.wikidata.records import ACTING, Record
from tfwin_kb.wikidata.spans import Span, day_number, shared_days

LONGEST_BREAK_IN_DAYS = 92  # between two mandates that still make one term
LONGEST_LIKELY_TERM = 25  # years; after that a missing end is more likely an omission
TOLERATED_OVERLAP_IN_DAYS = 31  # a successor is often dated from the election or the appointment


@dataclass(frozen=True)
class Reading:
    """One statement, with what the others tell about a missing end."""

    record: Record
    span: Span
    ongoing: bool

    @property
    def incumbent(self) -> bool:
        return self.ongoing and (self.record.preferred or self.record.endless)

    @property
    def acting(self) -> bool:
        return ACTING in self.record.roles

    @property
    def source(self) -> str:
        return self.record.route.property


@dataclass
class Mandate:
    """The best statement of a term, and those that repeat it."""

    main: Reading
    copies: list[Reading] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)

    @property
    def holder(self) -> str:
        return self.main.record.holder

    @property
    def readings(self) -> list[Reading]:
        return [self.main, *self.copies]

    @property
    def acting(self) -> bool:
        return any(reading.acting and reading.span.years == self.span.years for reading in self.readings)

    @property
    def ending(self) -> Reading:
        """The statement that knows most about the end. Copies are seldom all kept up to date."""
        ended = [each for each in self.copies if each.span.end]
        return self.main if self.main.span.end or not ended else max(ended, key=lambda each: each.span.years)

    @property
    def likely_years(self) -> tuple[int, int]:
        """The years for which Wikidata can be taken to vouch."""
        first, last = self.span.years
        vouched = self.span.end or self.ending.ongoing or last - first <= LONGEST_LIKELY_TERM
        return first, last if vouched else first

    @property
    def span(self) -> Span:
        if not self.copies:
            return self.main.span
        starts = (reading.span.start for reading in self.readings)
        return replace(self.ending.span, start=next(filter(None, starts), None))


def assemble(
    records: Sequence[Record], items: Mapping[str, Item], exclusive: bool, today: Date
) -> list[Mandate]:
    """From one entity's records, the mapping's own property first. `exclusive`: one holder at a time."""
    order = {route: place for place, route in enumerate(dict.fromkeys(each.route for each in records))}
    rivals = [each for each in records if exclusive and each.start and ACTING not in each.roles]
    by_holder = defaultdict(list)
    for record in records:
        by_holder[record.holder].append(_read(record, rivals, items.get(record.holder), today))
    mandates = []
    for readings in by_holder.values():
        readings.sort(key=lambda each: (not each.span.first, order[each.record.route], _shortest(each.span)))
        mandates += _of_one_holder(readings)
    mandates.sort(key=lambda each: (each.span.outer_days, each.holder, each.main.record.statement))
    if exclusive:
        _note_overlaps(mandates, items)
    return mandates


def consecutive(readings: Iterable[Reading]) -> list[list[Reading]]:
    """One holder's dated statements, in runs without a break."""
    runs: list[list[Reading]] = []
    for reading in sorted((each for each in readings if each.span.first), key=lambda r: r.span.outer_days):
        if runs and any(reading.span.meets(each.span, LONGEST_BREAK_IN_DAYS) for each in runs[-1]):
            runs[-1].append(reading)
        else:
            runs.append([reading])
    return runs


def span_of(run: Sequence[Reading]) -> Span:
    last = max(run, key=lambda each: (each.span.outer_days[1], bool(each.span.end)))
    return replace(last.span, start=run[0].span.start, sure_from=run[0].span.first)


def _shortest(span: Span) -> tuple[bool, int, int]:
    first, last = span.outer_days
    return not (span.start and span.end), last - first, first


def _read(record: Record, rivals: Sequence[Record], holder: Item | None, today: Date) -> Reading:
    start, end = record.start, record.end
    if start and end and start.compare(end) > 0:
        return Reading(record, Span(), ongoing=False)
    if end or not start:
        return Reading(record, Span(start, end), ongoing=False)
    limits = [
        rival.start
        for rival in rivals
        if rival.holder != record.holder and rival.start and rival.start.compare(start) > 0
    ]
    if holder:
        limits += [Date(year) for year in holder.years(DIED) + holder.years(DISSOLVED) if year >= start.year]
    # An end that is unknown, or vaguer than a year, is still an end.
    unended = not limits and (record.endless or QUALIFIERS["end"] in record.missing)
    until = min(limits, key=day_number, default=max(today, start))
    span = Span(start, sure_until=until if unended and record.endless else None, until=until)
    lasts = record.preferred or record.endless or bool(holder and not holder.is_a("PERSON"))
    return Reading(record, span, unended and (lasts or today.year - start.year <= LONGEST_LIKELY_TERM))


def _of_one_holder(readings: Sequence[Reading]) -> list[Mandate]:
    mandates: list[Mandate] = []
    for reading in readings:
        record = reading.record
        if reading.span.first:
            repeated = [each for each in mandates if _repeats(reading, each)]
        else:
            # A second statement of the same property may be a second term.
            others = (
                each for each in mandates if record.route not in {r.record.route for r in each.readings}
            )
            repeated = list(others)[:1]
        for mandate in repeated:
            mandate.copies.append(reading)
        if not repeated:
            mandates.append(Mandate(reading))
        if record.start and record.end and not reading.span.first:
            backwards = f"{reading.source} ends ({record.end}) before it starts ({record.start})"
            (repeated or mandates)[-1].disagreements.append(backwards)
    _note_drift(readings, mandates)
    return mandates


def _repeats(reading: Reading, mandate: Mandate) -> bool:
    one, other = reading.span, mandate.span
    if one.start and other.start and not (one.end and other.end) and one.start.compare(other.start) == 0:
        return True
    if one.end and other.end and not (one.start and other.start) and one.end.compare(other.end) == 0:
        return True
    return one.overlaps(other)


def _note_drift(readings: Sequence[Reading], mandates: Sequence[Mandate]) -> None:
    """Compare whole runs, since one property may split a term that another keeps in one piece."""
    runs = [
        (route.property, run[0], span_of(run))
        for route in dict.fromkeys(each.record.route for each in readings)
        for run in consecutive(each for each in readings if each.record.route == route and not each.acting)
    ]
    for (source, first, one), (other_source, _, other) in itertools.combinations(runs, 2):
        pairs = ((one.start, other.start), (one.end, other.end))
        if one.overlaps(other) and any(mine and theirs and mine.compare(theirs) for mine, theirs in pairs):
            mandate = next(each for each in mandates if first in each.readings)
            mandate.disagreements.append(f"{source} says {one}, but {other_source} says {other}")


def _note_overlaps(mandates: Sequence[Mandate], items: Mapping[str, Item]) -> None:
    regular = [(each, each.span.inner_days) for each in mandates if not each.acting]
    for place, (earlier, days) in enumerate(regular):
        for later, later_days in regular[place + 1 :]:
            if later.holder != earlier.holder and shared_days(days, later_days) > TOLERATED_OVERLAP_IN_DAYS:
                later.disagreements.append(f"overlaps the term of {items[earlier.holder]}, {earlier.span}")
