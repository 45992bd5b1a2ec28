"""What an episode's own mentions, and its silent years, say about its boundaries.

Mentions arrive at a rate that depends on where their year lies: before the term, at its start, inside it,
and so on. A year before the start bears on the start alone, and one after the end on the end alone, so the
likelihood is a factor for each.
"""

import numpy as np

from tfwin_kb.inference.timeline import timing
from tfwin_kb.inference.timeline.arrays import Floats, Integers
from tfwin_kb.inference.timeline.cells import Cells
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.episodes import REACH, Episodes
from tfwin_kb.inference.timeline.sequence import LENGTHS, WIDTH, YEARS, Spans

_INSIDE_YEARS = 4.0  # over how many years the chance of "inside" is spread
_OUTSIDE_YEARS = 9.0  # the same for "long before" and for "long after"
_FADING = 0.15  # how fast mentions thin out with the distance from the term
_THIN_INSIDE_POWER = 0.2
_THIN_BOUNDARY_POWER = -0.1
_VACANCY_YEARS = 2.0
# News comes in bursts, and dates in the text more so. A silent year is worth this much of what a steady
# rate implies.
_SILENCE_OF_DOCUMENTS, _SILENCE_OF_TAGS = 0.8, 0.13
_NEAR_YEARS = 2.0
_LASTING = 8.0  # log-odds against an end that "has ruled" rules out
_RATE_CERTAINTY = 0.7  # the shape of the gamma distribution of a rate, for each unit of weight
_LEAST_WEIGHT = 0.1
_RATE_PRIOR_YEARS = 0.5
_LOG_WEIGHTS = (-120, 200)  # products of a few such weights stay within a float


def places(cells: Cells, episodes: Episodes) -> Integers:
    """Each cell's year in the window of its episode."""
    return np.clip(cells.year - episodes.anchor[episodes.of_cell] + REACH, 0, WIDTH - 1)


def own_spans(
    cells: Cells,
    chances: Floats,
    episodes: Episodes,
    coverage: Coverage,
    length_weights: Floats,
    vacancy: Floats,
) -> tuple[Spans, Floats]:
    """Each episode's posterior before rivals are heard, and its log-likelihood ratio to having no term.

    `vacancy` says for each pair, from 0 to 1, how surely the input would have named the holders next to it.
    """
    count, slot = len(episodes.pair), episodes.of_cell * WIDTH + places(cells, episodes)

    def by_year(amounts: Floats | float) -> Floats:
        return np.bincount(slot, cells.weight * amounts, count * WIDTH).reshape(count, WIDTH)

    gain = _log_rates(cells, chances, coverage)
    weight = by_year(1)
    years = episodes.anchor[:, None] + YEARS - REACH
    volume = coverage.at(years)
    expected = _expected(by_year(chances[:, timing.IN_TERM].sum(1)), volume)
    expected *= _SILENCE_OF_DOCUMENTS if coverage.has_documents else _SILENCE_OF_TAGS
    certainty = _RATE_CERTAINTY * (weight.sum(1, keepdims=True) + _LEAST_WEIGHT)
    fade = -_FADING * np.log(np.maximum(LENGTHS, 2) / 2)

    # A long silence may only mean that the rate was overestimated, the more so where mentions are few.
    silence = _from_anchor(expected)
    reach = silence - certainty * np.log1p(silence / certainty)
    # Each covered year that it gives up would need a holder whom the input never names.
    reach += vacancy[episodes.pair, None] * np.log1p(_from_anchor(volume) / _VACANCY_YEARS)

    def side(far: int, next_to: int, inward: slice) -> Floats:
        """The log-weight of each year as a boundary, from the years that it leaves outside."""
        outside = (by_year(gain[far]) + expected)[:, inward]
        log_weight = weight[:, inward] @ fade + np.cumsum(outside, 1) - outside + expected[:, inward] / 2
        # Beyond the anchor the sign turns, so that only the years which a term spans count for it.
        log_weight += reach[:, inward] * np.sign(REACH - YEARS)
        log_weight[:, 1:] += by_year(gain[next_to] - gain[far])[:, inward][:, :-1]
        return log_weight[:, inward]

    before = side(timing.LONG_BEFORE, timing.YEAR_BEFORE, slice(None))
    after = side(timing.LONG_AFTER, timing.YEAR_AFTER, slice(None, None, -1))
    # "Has ruled since 1967" was written within the years of the evidence, so the term reaches them.
    lasting = np.minimum(by_year(cells.says_lasting * chances[:, timing.START]).sum(1, keepdims=True), 1)
    after -= _LASTING * lasting * (years < coverage.onset)
    start, end = before + by_year(gain[timing.START]), after + by_year(gain[timing.END])
    single = before + after - expected / 2 + by_year(np.logaddexp(gain[timing.START], gain[timing.END]))
    top_start, top_end = start.max(1, keepdims=True), end.max(1, keepdims=True)
    start, end, single = (
        np.exp(np.clip(log_weight, *_LOG_WEIGHTS)) * (YEARS > 0) * (YEARS < WIDTH - 1)
        for log_weight in (start - top_start, end - top_end, single - top_start - top_end)
    )
    prior = length_weights / length_weights.sum()
    spans, total = Spans(start, end, single * prior[0], np.where(LENGTHS > 0, prior[LENGTHS], 0)).normalised()
    all_outside = (by_year(np.maximum(gain[timing.LONG_BEFORE], gain[timing.LONG_AFTER])) + expected).sum(1)
    return spans, np.log(total) + (top_start + top_end)[:, 0] - all_outside


def _log_rates(cells: Cells, chances: Floats, coverage: Coverage) -> Floats:
    """Positions by cells: the log of the rate of such mentions at each position, relative to inside."""
    rates = chances.T / np.array([[_OUTSIDE_YEARS], [1], [1], [_INSIDE_YEARS], [1], [1], [_OUTSIDE_YEARS]])
    # A year that the input hardly covers is recalled for an event, such as a handover.
    fullness = np.where(cells.is_post, 1, coverage.fullness(cells.year))
    rates[timing.START] *= cells.as_first * fullness**_THIN_BOUNDARY_POWER
    rates[timing.END] *= cells.as_last * fullness**_THIN_BOUNDARY_POWER
    rates[timing.INSIDE] *= fullness**_THIN_INSIDE_POWER
    return np.log(rates / rates[timing.INSIDE])


def _expected(claimed: Floats, volume: Floats) -> Floats:
    """Episodes by years: the mentions that holding would bring, at the rate found around its mentions."""
    around = claimed @ np.exp(-np.abs(LENGTHS) / _NEAR_YEARS)
    exposure = (around * volume).sum(1) + _RATE_PRIOR_YEARS * claimed.sum(1)
    return ((around * claimed).sum(1) / exposure)[:, None] * volume


def _from_anchor(amounts: Floats) -> Floats:
    """Episodes by years: the sum from each year to the anchor, which is left out."""
    earlier = np.cumsum((amounts * (YEARS < REACH))[:, ::-1], 1)[:, ::-1]
    return earlier + np.cumsum(amounts * (YEARS > REACH), 1)
