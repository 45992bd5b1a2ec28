"""What every format gives: rows under a header, from which columns are picked by role."""

import copy
import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import pyarrow as pa

from tfwin_kb.errors import InputError

logger = logging.getLogger(__name__)

Roles = Mapping[str, Sequence[str]]  # for each role, the names that its column may have, best first

LINE = "#line"
_NOT_IN_KEY = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)
def key(column_name: str) -> str:
    """A key on which `Start date`, `start_date` and `startDate` agree."""
    return _NOT_IN_KEY.sub("", column_name.casefold())


def match(header: Sequence[str], roles: Roles) -> dict[str, int]:
    """The place of each role's column. A column serves one role, and better names choose first."""
    by_key: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        by_key.setdefault(key(name) or name, []).append(place)
    claims = sorted(
        (rank, name != header[place], order, place, role)
        for order, (role, names) in enumerate(roles.items())
        for rank, name in enumerate(names)
        for place in by_key.get(key(name) or name, ())
    )
    places: dict[str, int] = {}
    for *_, place, role in claims:
        if role not in places and place not in places.values():
            places[role] = place
    return {role: places[role] for role in roles if role in places}


def shown(cell: str) -> str:
    """A cell as a message quotes it."""
    return repr(cell if len(cell) <= 80 else f"{cell[:77]}...")


def listed(header: Sequence[str]) -> str:
    return ", ".join(map(shown, header[:20])) + ", ..." * (len(header) > 20)


class Sheet(ABC):
    """A table in some format, not yet read."""

    name: str
    header: Sequence[str]
    is_typed = False  # Parquet and DataFrames: columns have types, and rows have numbers instead of lines
    is_spreadsheet = False  # cells may be defused, as `spreadsheet` writes them
    _is_quiet = False

    @abstractmethod
    def batches(self, roles: Roles, *, prose: bool = False) -> Iterator[pa.Table]:
        """The roles' columns and LINE, a few megabytes at a time. With `prose`, cells hold running text."""

    def preview(self, roles: Roles, *, prose: bool = False) -> Iterator[pa.Table]:
        """The batches, for a look beside the real reading. Only that one says what was skipped."""
        quiet = copy.copy(self)
        quiet._is_quiet = True
        return quiet.batches(roles, prose=prose)

    def places(self, roles: Roles) -> dict[str, int]:
        places = match(self.header, roles)
        for place in places.values():
            if list(self.header).count(self.header[place]) > 1:
                raise self.error(f"two columns are named {shown(self.header[place])}; rename or remove one")
        return places

    def error(self, cause: str, line: int | None = None) -> InputError:
        if self.is_typed and line is not None:
            return InputError(f"{self.name}, row {line}", cause)
        return InputError(self.name, cause, line)

    def report_skipped(self, count: int, what: str) -> None:
        if count and not self._is_quiet:
            logger.info("%s: skipped %s %s", self.name, f"{count:,}", what)
