"""What every format gives: rows under a header, from which columns are picked by role."""

import logging
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import pyarrow as pa

from tfwin_kb.errors import InputError

logger = logging.getLogger(__name__)

T = TypeVar("T")
Roles = Mapping[str, Sequence[str]]  # for each role, the names that its column may have, best first
HeaderScore = Callable[[tuple[str, ...]], int]  # how many columns are known in a row; 0 if it is no header

LINE = "#line"
NAMED_FAULTS = 20

_NOT_IN_KEY = re.compile(r"[\W_]+")
# What services wrap a value in, and people's remarks on a column. `source.url` is another thing than `url`.
_WRAPPING = re.compile(
    r"^(?:(?:fields|meta|metadata|_source|attributes|properties|data|doc|article|thread|row|node|item|details"
    r"|response\.content)\.)+"
    r"|(?:\.(?:main|basic|rendered|value|text|content|\$date|\$numberLong))+$|\s*[(\[].*",
    re.IGNORECASE | re.DOTALL,
)


@lru_cache(maxsize=4096)
def key(column_name: str) -> str:
    """A key on which `Start date`, `start_date` and `startDate` agree."""
    return _NOT_IN_KEY.sub("", column_name.casefold()) or column_name


@lru_cache(maxsize=4096)
def bare(column_name: str) -> str:
    """The key of `date` for `meta.date`, `date.value` or `Date (UTC)`."""
    return key(_WRAPPING.sub("", column_name))


def claims(header: Sequence[str], roles: Roles) -> list[tuple[str, int]]:
    """Each role with the place of each column that could serve it, the best names first."""
    by_key: dict[str, list[tuple[bool, int]]] = {}
    for place, name in enumerate(header):
        for spelled in {key(name), bare(name)}:
            by_key.setdefault(spelled, []).append((spelled != key(name), place))
    ranked = sorted(
        (is_wrapped, rank, name != header[place], order, place, role)
        for order, (role, names) in enumerate(roles.items())
        for rank, name in enumerate(names)
        for is_wrapped, place in by_key.get(key(name), ())
    )
    return [(role, place) for *_, place, role in ranked]


def match(header: Sequence[str], roles: Roles) -> dict[str, int]:
    """The place of each role's column. A column serves one role, and better names choose first."""
    places: dict[str, int] = {}
    for role, place in claims(header, roles):
        if role not in places and place not in places.values():
            places[role] = place
    return {role: places[role] for role in roles if role in places}


def with_chosen(roles: Roles, header: Sequence[str], chosen: Mapping[str, str]) -> Roles:
    """The roles, where each column that the user named and the header has serves that role alone."""
    here = {role: name for role, name in chosen.items() if role in roles and match(header, {role: [name]})}
    taken = set(map(key, here.values()))
    return {
        role: [here[role]] if role in here else [name for name in names if key(name) not in taken]
        for role, names in roles.items()
    }


def runs(items: Iterable[T], size_of: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """The items in order, as many together as fit in a size."""
    run, size = list[T](), 0
    for item in items:
        if (size := size + (own := size_of(item))) > most and run:
            yield run
            run, size = [], own
        run.append(item)
    if run:
        yield run


def shown(cell: str) -> str:
    """A cell as a message quotes it."""
    return repr(cell if len(cell) <= 80 else f"{cell[:77]}...")


def listed(header: Sequence[str]) -> str:
    return ", ".join(map(shown, header[:30])) + ", ..." * (len(header) > 30)


class Segment(NamedTuple):
    """What can be read without the rest of its sheet: a file, or a row group of one."""

    path: Path | None  # None if it is in memory
    size: int  # as stored
    place: Any = None  # what the sheet needs to find it


class Sheet(ABC):
    """A table in some format, not yet read."""

    name: str
    header: tuple[str, ...]
    segments: list[Segment]
    can_split = True
    unit = "line"  # what a message calls the place of a row
    is_typed = False  # Parquet and DataFrames, whose columns have types
    is_spreadsheet = False  # cells may be defused, as `spreadsheet` writes them

    @abstractmethod
    def batches(self, roles: Roles, tally: "Tally", *, prose: bool = False) -> Iterator[pa.Table]:
        """The roles' columns and LINE, a few megabytes at a time. With `prose`, cells hold running text."""

    def only(self, segments: list[Segment]) -> Self:
        other = copy(self)
        other.segments = segments
        return other

    def places(self, roles: Roles) -> dict[str, int]:
        places = match(self.header, roles)
        for place in places.values():
            if self.header.count(self.header[place]) > 1:
                raise self.error(f"two columns are named {shown(self.header[place])}; rename or remove one")
        return places

    def other_columns(self, roles: Roles) -> Roles:
        """The columns that serve none of these roles, each as a role of its own."""
        used = self.places(roles).values()
        once = (name for name, count in Counter(self.header).items() if name and count == 1)
        return {name: [name] for name in once if self.header.index(name) not in used}

    def error(self, cause: str, line: int | None = None) -> InputError:
        if self.unit == "line" or line is None:
            return InputError(self.name, cause, line)
        return InputError(f"{self.name}, {self.unit} {line}", cause)


@dataclass
class Tally:
    """What one reading of a sheet passed over, to be reported at its end."""

    rows: int = 0
    bad_rows: int = 0
    stored: int = 0  # roughly, the stored bytes that have been read
    faults: list[tuple[int, str]] = field(default_factory=list)  # the lines and causes of the first few
    skipped: Counter[str] = field(default_factory=Counter)

    def unreadable(self, line: int, cause: str) -> None:
        """Count a row that does not even split into cells."""
        self.rows, self.bad_rows = self.rows + 1, self.bad_rows + 1
        if len(self.faults) < NAMED_FAULTS:
            self.faults.append((line, cause))

    def settle(self, sheet: Sheet, tolerated: float, outcome: str = "left out") -> None:
        """Name the bad rows: in a warning if they are at most the tolerated share, or else in an error."""
        errors = [sheet.error(cause, line) for line, cause in sorted(self.faults)[:NAMED_FAULTS]]
        more = [f"and {self.bad_rows - len(errors):,} more"] * (self.bad_rows > len(errors))
        if self.bad_rows > tolerated * self.rows:
            first = errors[0]
            raise InputError(first.source, "\n".join([first.cause, *map(str, errors[1:]), *more]), first.line)
        if errors:
            counts, named = f"{self.bad_rows:,} of {self.rows:,}", "\n  ".join([*map(str, errors), *more])
            logger.warning("%s: %s rows are faulty, and were %s:\n  %s", sheet.name, counts, outcome, named)
        for what, count in (+self.skipped).items():
            logger.info("%s: skipped %s %s", sheet.name, f"{count:,}", what)
