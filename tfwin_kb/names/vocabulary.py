"""The words that stand in a name without telling its bearer from another. All are folded."""


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# "Son of" and "daughter of": the name that follows is the father's.
DESCENT = _set("bin bint binti ibn ould")
_ALWAYS_SMALL = _set("al da das de del della den der di do dos du el la le van von y")
PARTICLES = (
    DESCENT | _ALWAYS_SMALL | _set("ad ag ar arap as ash az ben dela e ech es las los ten ter ul ur zu")
)
# Words that an acronym skips, and that a body's name may lack.
CONNECTIVES = _set("and de for of the")
LOWER_CASE_WORDS = _ALWAYS_SMALL | _set("and bin ibn of the")

# Each spelling of a generation, with the one under which it is compared.
GENERATION_OF = {"junior": "jr", "jnr": "jr", "senior": "sr", "snr": "sr"} | {
    word: word for word in _set("jr sr ii iii iv vi vii viii xiv xvi")
}
GENERATIONS = frozenset(GENERATION_OF)

# Styles that some writers put before a name, and that readers take for a part of it.
STYLES_OF_ADDRESS = _set("alhaji ayatollah datuk sayyid sheik sheikh syed")
# Titles that are given names too.
TITLES_IN_NAMES = _set("baron dean duke emir sultan")

# What a company's or a club's name has or lacks without being another's.
LEGAL_FORMS = _set(
    "ab afc ag asa berhad bhd bv cf co company corp corporation cos fc gmbh inc incorporated kgaa limited llc"
    " llp lp ltd nv oao oyj pjsc plc pte pty sa sab sarl se spa"
)
# Those that are written small, and those that are people's names too unless they are in capitals.
SMALL_LEGAL_FORMS = _set("inc llc ltd plc")
NAMELIKE_LEGAL_FORMS = _set("ab ag asa sa sab se spa")
# The same, nearly always: "Acme Group" is Acme, unless both are named side by side.
GROUP_WORDS = _set("club companies group groupe holding holdings")
