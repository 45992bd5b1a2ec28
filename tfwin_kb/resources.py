"""Where the shipped mappings and shapes are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the two folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "mappings").is_dir() else _PACKAGE.parent

MAPPINGS = _ROOT / "mappings"
SHAPES = _ROOT / "shapes"
