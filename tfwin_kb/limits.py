"""The largest input that is read. Each limit lies well above real use, and input past it is refused."""

MEGABYTE = 2**20

LINE_BYTES = 16 * MEGABYTE  # one line of a text file, or one row with the line breaks in its cells
DOCUMENT_BYTES = 8 * MEGABYTE  # the text of one document; War and Peace has 3 MB
CELL_BYTES = 4096  # one name, pattern, date or number
COLUMNS = 2000
QUESTION_CHARACTERS = 500

# News and observation files pack about 5 to 30 times; decompression bombs pack a thousand times.
ARCHIVE_EXPANSION = 200
ARCHIVE_FREE_BYTES = 64 * MEGABYTE  # up to this size an archive may pack as tightly as it likes
ARCHIVE_FILES = 100_000


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE} MB"


def exceeded(what: str, size: int) -> str:
    return f"{what} is longer than {megabytes(size)}, which is the limit"
