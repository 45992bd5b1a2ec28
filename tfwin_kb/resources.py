"""The files that ship with the package: mappings, shapes and word lists."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the two folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "mappings").is_dir() else _PACKAGE.parent

MAPPINGS = _ROOT / "mappings"
TYPES = MAPPINGS / "types"
SHAPES = _ROOT / "shapes"


def data_lines(path: Path) -> list[str]:
    """The lines of a word list, without blank ones and comments."""
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
