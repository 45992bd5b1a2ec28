"""The words that dates are made of, each with its number."""

from functools import lru_cache

from tfwin_kb.time.dates import MONTH_NAMES, WEEKDAY_NAMES


def _up_to_99(units: str, teens: str, tens: str) -> list[str]:
    stems = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
    words = [*units.split(), *teens.split()]
    for stem, round_number in zip(stems, tens.split(), strict=True):
        words += [round_number, *(f"{stem} {unit}" for unit in units.split())]
    return words


NUMBERS = _up_to_99(
    "one two three four five six seven eight nine",
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    "twenty thirty forty fifty sixty seventy eighty ninety",
)
ORDINALS = _up_to_99(
    "first second third fourth fifth sixth seventh eighth ninth",
    "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth",
)[:31]

MONTHS = {"sept": 9} | {name[:size]: n for n, name in enumerate(MONTH_NAMES, 1) for size in (3, None)}
WEEKDAYS = {name: number for number, name in enumerate(WEEKDAY_NAMES)}
DECADES = {f"{NUMBERS[tens - 1][:-1]}ies": 1900 + tens for tens in range(20, 100, 10)}
FEASTS = {
    **dict.fromkeys(("new year 's day", "new year s day", "new years day"), (1, 1)),
    **dict.fromkeys(("new year 's eve", "new year s eve", "new years eve"), (12, 31)),
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # first months, in the north
STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1}
NEAR_DAYS = {
    "day before yesterday": -2,
    **dict.fromkeys(("yesterday", "last night"), -1),
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
    "tomorrow": 1,
    "day after tomorrow": 2,
}

# How much less and how much more than its count a hedged time may be, in units of its vagueness.
HEDGES = {
    **dict.fromkeys(("about", "around", "roughly", "approximately", "some"), (1.0, 1.0)),
    **dict.fromkeys(("nearly", "almost", "just under", "close to", "less than", "not quite"), (1.0, 0.0)),
    **dict.fromkeys(("just over", "a little over", "a little more than", "barely"), (0.2, 1.0)),
    **dict.fromkeys(("more than", "over", "at least", "well over"), (0.0, 2.0)),
}
# The least and the most that a count without a number may be.
LOOSE_COUNTS = {"a couple of": (1.5, 3.0), "a couple": (1.5, 3.0), "a few": (2.0, 6.0), "several": (2.0, 9.0)}

_VALUES = (
    MONTHS
    | {"a": 1, "an": 1}
    | {word: number for words in (NUMBERS, ORDINALS) for number, word in enumerate(words, 1)}
)


@lru_cache(maxsize=1 << 10)
def number(word: str) -> int:
    """Of digits ("3", "3rd"), a number or an ordinal in words, or a month."""
    if word[0].isdigit():
        return int(word.rstrip("stndrh"))
    return _VALUES[word.replace(" - ", " ").removesuffix(" .")]
