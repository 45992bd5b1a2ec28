"""Progress bars for long work. They appear on a terminal's standard error only, after a second."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Yield the items, and count them."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=description, total=total, delay=1, leave=False)


@contextmanager
def bar(description: str, total: int) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount that is done. The bar shows the share and the time left."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
    with tqdm(desc=description, total=total, bar_format=layout, delay=1, leave=False, smoothing=0.1) as shown:
        yield shown.update
