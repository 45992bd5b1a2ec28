import logging

import pytest

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import ReadOptions, gather, lines


@pytest.fixture(autouse=True)
def notices(caplog):
    caplog.set_level(logging.INFO, "tfwin_kb")
    return caplog


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file, and give its path."""

    def save(content, name="input.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def terms():
    """The entity, value, start and end of each fact in some inputs."""

    def read(*inputs, **options):
        facts = gather(inputs, ReadOptions(**options)).facts
        return list(facts[["entity", "value", "start", "end"]].itertuples(index=False, name=None))

    return read


@pytest.fixture
def documents():
    """The documents of some inputs: whole, or one of their columns."""

    def read(*inputs, only=None, **options):
        rows = [
            row for batch in gather(inputs, ReadOptions(**options)).documents for row in batch.to_pylist()
        ]
        return [row[only] for row in rows] if only else rows

    return read


@pytest.fixture
def refusal():
    """The error that reading an input to its end raises."""

    def read(item, **options):
        with pytest.raises(InputError) as caught:
            list(gather([item], ReadOptions(**options)).documents or ())
        return caught.value

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a few rows span many blocks."""
    monkeypatch.setattr(lines, "BLOCK_BYTES", 64)
