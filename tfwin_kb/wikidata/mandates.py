"""An entity's mandates on Wikidata: the copies of each put together, and their disagreements named."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tfwin_kb.rdf.vocabulary import ACTING, QUALIFIERS
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.boundaries import Boundaries, Boundary
from tfwin_kb.wikidata.items import DIED, DISSOLVED, HUMAN, INSTANCE_OF, Item
from tfwin_kb.wikidata.records import Record

LONGEST_BREAK_IN_DAYS = 92  # between two mandates that still make one term
LONGEST_LIKELY_TERM = 25  # years; after that a missing end is more likely an omission
TOLERATED_OVERLAP_IN_DAYS = 31  # a successor is often dated from the election or the appointment


@dataclass(frozen=True)
class Reading:
    """One statement, with what the others tell about a missing end."""

    record: Record
    dates: Boundaries
    ongoing: bool = False  # it has no end, and nothing shows that it ended
    presumed_until: Date | None = None  # for want of an end: how long it is taken to have run

    @property
    def incumbent(self) -> bool:
        return self.ongoing and (self.record.preferred or self.record.endless)

    @property
    def acting(self) -> bool:
        return ACTING in self.record.capacities

    @property
    def source(self) -> str:
        return self.record.route.property


@dataclass
class Mandate:
    """The best statement of a mandate, and those that repeat it."""

    main: Reading
    copies: list[Reading] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)

    @property
    def value(self) -> str:
        return self.main.record.value

    @property
    def readings(self) -> list[Reading]:
        return [self.main, *self.copies]

    @property
    def acting(self) -> bool:
        return any(each.acting and each.dates.years == self.dates.years for each in self.readings)

    @property
    def ending(self) -> Reading:
        """The statement that knows most about the end. Copies are seldom all kept up to date."""
        ended = [each for each in self.copies if each.dates.end.date]
        if self.main.dates.end.date or not ended:
            return self.main
        return max(ended, key=lambda each: each.dates.years)

    @property
    def likely_years(self) -> tuple[int, int]:
        """The years for which Wikidata can be taken to vouch."""
        first, last = self.dates.years
        vouched = self.dates.end.date or self.ending.ongoing or last - first <= LONGEST_LIKELY_TERM
        return first, last if vouched else first

    @property
    def dates(self) -> Boundaries:
        if not self.copies:
            return self.main.dates
        starting = next((each for each in self.readings if each.dates.start.date), self.main)
        return replace(self.ending.dates, start=starting.dates.start, since=starting.dates.since)


def assemble(
    records: Sequence[Record], items: Mapping[str, Item], exclusive: bool, today: Date
) -> list[Mandate]:
    """From one entity's records, the mapping's own property first. `exclusive`: one value at a time."""
    order = {route: place for place, route in enumerate(dict.fromkeys(each.route for each in records))}
    rivals = [each for each in records if exclusive and each.start.date and ACTING not in each.capacities]
    by_value = defaultdict(list)
    for record in records:
        by_value[record.value].append(_read(record, rivals, items.get(record.value), today))
    mandates = []
    for readings in by_value.values():
        readings.sort(
            key=lambda each: (not each.dates.first, order[each.record.route], _shortest(each.dates))
        )
        mandates += _of_one_value(readings)
    mandates.sort(key=lambda each: (each.dates.reach, each.value, each.main.record.statement))
    if exclusive:
        _note_overlaps(mandates, items)
    return mandates


def consecutive(readings: Iterable[Reading]) -> list[list[Reading]]:
    """One value's dated statements, in runs without a break."""
    runs: list[list[Reading]] = []
    for reading in sorted((each for each in readings if each.dates.first), key=lambda r: r.dates.reach):
        if runs and any(reading.dates.meets(each.dates, LONGEST_BREAK_IN_DAYS) for each in runs[-1]):
            runs[-1].append(reading)
        else:
            runs.append([reading])
    return runs


def as_one(run: Sequence[Reading]) -> Reading:
    """Consecutive statements as one, from the start of the first to the end of the last."""
    first = run[0].dates
    last = max(run, key=lambda each: (each.dates.reach.last, bool(each.dates.end.date)))
    start = first.start if first.start or len(run) == 1 else Boundary(latest=first.first)
    return replace(last, dates=replace(last.dates, start=start, since=first.since))


def _shortest(dates: Boundaries) -> tuple[bool, float, int]:
    return not (dates.start.date and dates.end.date), dates.reach.length, dates.reach.first


def _is_backwards(record: Record) -> bool:
    return record.end.days.before(record.start.days)


def _read(record: Record, rivals: Sequence[Record], value: Item | None, today: Date) -> Reading:
    if _is_backwards(record):
        return Reading(record, Boundaries())
    end = record.end
    dates = Boundaries(record.start, end, since=record.start.earliest, until=end.latest)
    if end.date or end.latest or not dates.first:
        return Reading(record, dates)
    known_until = end.earliest or record.start.date or record.start.latest or dates.first
    successors = [
        start
        for rival in rivals
        if rival.value != record.value and (start := rival.start.date) and start.compare(known_until) > 0
    ]
    last_years = value.years(DIED) + value.years(DISSOLVED) if value else []
    limits = successors + [Date(year) for year in last_years if year >= known_until.year]
    # An end that is unknown, or vaguer than a year, is still an end.
    unended = record.endless or QUALIFIERS["end"] in record.missing
    longest = Date(known_until.year + LONGEST_LIKELY_TERM)
    if limits:
        limit = min(limits, key=lambda date: date.first)
        presumed = limit if unended and limit in successors and limit.year <= longest.year else None
        return Reading(record, replace(dates, end=replace(end, latest=limit), until=limit), False, presumed)
    until = max(today, known_until)
    dates = replace(dates, end=Boundary(earliest=until) if record.endless else end, until=until)
    lasts = record.preferred or record.endless or bool(value and HUMAN not in value[INSTANCE_OF])
    if unended and (lasts or today.year <= longest.year):
        return Reading(record, dates, ongoing=True, presumed_until=until)
    # The last holder that a list of successive ones knows may well be a long-serving one.
    return Reading(record, dates, presumed_until=longest if unended and len(rivals) > 1 else None)


def _of_one_value(readings: Sequence[Reading]) -> list[Mandate]:
    mandates: list[Mandate] = []
    for reading in readings:
        record = reading.record
        if reading.dates.first:
            repeated = [each for each in mandates if _repeats(reading.dates, each.dates)]
        else:
            # A second statement of the same property may be a second mandate.
            others = (
                each for each in mandates if record.route not in {r.record.route for r in each.readings}
            )
            repeated = list(others)[:1]
        for mandate in repeated:
            mandate.copies.append(reading)
        if not repeated:
            mandates.append(Mandate(reading))
        if _is_backwards(record):
            backwards = f"{reading.source} ends ({record.end}) before it starts ({record.start})"
            (repeated or mandates)[-1].disagreements.append(backwards)
    _note_drift(readings, mandates)
    return mandates


def _repeats(one: Boundaries, other: Boundaries) -> bool:
    """They overlap, or they agree on the only side that both date."""
    both = _dated_sides(one, other)
    return (len(both) == 1 and both[0][0].compare(both[0][1]) == 0) or one.overlaps(other)


def _dated_sides(one: Boundaries, other: Boundaries) -> list[tuple[Date, Date]]:
    pairs = ((one.start.date, other.start.date), (one.end.date, other.end.date))
    return [(mine, theirs) for mine, theirs in pairs if mine and theirs]


def _note_drift(readings: Sequence[Reading], mandates: Sequence[Mandate]) -> None:
    """Compare whole runs, since one property may split a mandate that another keeps in one piece."""
    runs = [
        (route.property, run[0], as_one(run).dates)
        for route in dict.fromkeys(each.record.route for each in readings)
        for run in consecutive(each for each in readings if each.record.route == route and not each.acting)
    ]
    for (source, first, one), (other_source, _, other) in itertools.combinations(runs, 2):
        if one.overlaps(other) and any(mine.compare(theirs) for mine, theirs in _dated_sides(one, other)):
            mandate = next(each for each in mandates if first in each.readings)
            mandate.disagreements.append(f"{source} says {one}, but {other_source} says {other}")


def _note_overlaps(mandates: Sequence[Mandate], items: Mapping[str, Item]) -> None:
    regular = [(each, each.dates.sure) for each in mandates if not each.acting]
    for place, (earlier, days) in enumerate(regular):
        for later, later_days in regular[place + 1 :]:
            if days.shared_days(later_days) > TOLERATED_OVERLAP_IN_DAYS and later.value != earlier.value:
                later.disagreements.append(f"overlaps the term of {items[earlier.value]}, {earlier.dates}")
