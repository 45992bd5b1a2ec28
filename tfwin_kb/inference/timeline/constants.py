"""The model's constants. `python -m benchmarks.fit` fits them, and shows what each is worth."""

from dataclasses import dataclass

SURE = 0.95  # 19 times in 20. This is a promise, and is not fitted
DAY_SLACK = 2  # a day counts as right within so many days, as news crosses time zones and comes late
NEAR_DAYS = 30  # a sighting this close to a handover is counted as being at it


@dataclass(frozen=True)
class Constants:
    # Who is real
    named_odds: float = 20.0  # that a pair is real, from one observation with the attribute's title
    fame: float = 1.6  # how far each observation in another role makes a stray one likelier
    least_precision: float = 0.5  # from which a learned pattern speaks for a pair
    recurrence: float = 0.8  # the power of their number by which such patterns add up
    burst: float = 0.21  # n observations of one time count as n to this power
    pattern_prior: float = 38.0  # pairs that a pattern's words are worth, against what is learned of it

    # Sightings
    stray_post: float = 0.04  # a pair's rate of sightings outside its terms, against inside
    stray_tag: float = 0.012
    crowd: float = 0.19  # how far the sightings of rivals add to that rate
    steadiness_post: float = 1.5  # the negative binomial's shape, for a year's sightings
    steadiness_tag: float = 0.3
    lone_rate: float = 0.4  # sightings a year, for a pair that is seen once
    tag_reliability: float = 0.71  # of a date in the text, until it is learned
    lasting: float = 5.0  # the score of lasting until the documents were written, for "has ruled"
    present: float = 0.02  # the share of that for a plain title, where the documents' dates are not known
    written: float = 0.42  # the quantile of the dates in the text at which those documents are put
    former: float = 1.2  # the cost of being called "former" or "elect" while in office

    # Reports of a start or an end
    prompt_odds: float = 320.0  # that "is sworn in" or "is ousted" is of a true boundary
    loose_share: float = 0.88  # of "becomes" and "is dismissed", the share that falls on the day
    announced_odds: float = 8.0  # as `prompt_odds`, for "is appointed", "resigns", "elect" and "outgoing"
    delay_days: float = 40.0  # from a report to the change, on average, where that is not on the day
    plan_share: float = 0.013  # of a report's odds, where it is made before its date
    cue_share: float = 0.02  # the same, where only a word of the pattern ties a date to the boundary
    misreported: float = 0.035  # the share of dates that is wrong although the evidence agrees

    # Terms
    length_days: float = 1500.0  # of a term, until it is learned
    direct: float = 1.0  # a direct handover, against one through holders who are never named
    comeback: float = 0.00019  # a term of someone who was seen in office before
    reach: float = 0.54  # the quantile of each boundary that is its estimate, counted outwards
