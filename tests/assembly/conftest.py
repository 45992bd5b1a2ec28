import shutil

import pytest

from tests.assembly.archive import ARCHIVE, ATTRIBUTES
from tfwin_kb import KnowledgeBase


@pytest.fixture(scope="session")
def built_archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    ARCHIVE.to_csv(folder / "news.csv", index=False)
    KnowledgeBase.build(folder / "news.csv", ATTRIBUTES, folder / "kb", jobs=1)
    return folder


@pytest.fixture
def kb(built_archive, tmp_path):
    """A copy of the archive's knowledge base, beside its input `news.csv`."""
    shutil.copytree(built_archive, tmp_path, dirs_exist_ok=True)
    return KnowledgeBase.open(tmp_path / "kb")
