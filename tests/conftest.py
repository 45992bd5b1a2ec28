from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside a development checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(scope="session")
def demo_kb(tmp_path_factory):
    """The demo's knowledge base, built and validated by its command. Tests must not change it."""
    from tests.support import run
    from tfwin_kb import KnowledgeBase

    path = tmp_path_factory.mktemp("demo") / "kb"
    assert "Vicente Fox" in run("demo", "--out", path).stdout
    return KnowledgeBase.open(path)
