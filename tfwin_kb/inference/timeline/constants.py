"""The model's constants. `python -m benchmarks.fit` fits them, and shows what each is worth."""

from dataclasses import dataclass

# What a statement promises. These are definitions, and are not fitted.
SURE = 0.95  # 19 times in 20
DAY_SLACK = 2  # a day counts as right within so many days, as news crosses time zones and comes late
LEAST_CONFIDENCE = 0.5  # a term is stated only above this
HIGHEST_CONFIDENCE = 0.999  # only a person's decision is certain
NEIGHBOUR_CONFIDENCE = 0.8  # a term that is less sure is not named as a predecessor or a successor
ACTING_SHARE = 1 / 2  # of the titles in a term, for it to be acting; papers often leave the word out
JOINT_SHARE = 1 / 3  # of a pair's titles, for it to be joint; "co-" is left out more often still

# How the evidence is sorted before it is weighed. These were set by reading examples, and are not fitted.
NEAR_DAYS = 30  # a sighting this close to a handover is counted as being at it
ONE_STORY_DAYS = 180  # reports of one edge that are this close tell of one handover
TOO_SOON_DAYS = 90  # a title may be used so long before its term
FIRST_DAYS = 240  # a pair's "first" sighting is the median of those in this time, for the same reason
SLIP_DAYS = 7  # by which a term may miss its pair's main day, and still be the main one
INCUMBENT_SIGHTINGS = 2  # in the year before an oath, for it to open only a further mandate
INCUMBENT_SHARE = 0.1  # of the sightings in the year after it, which those must also reach
SAME_DAY_SHARE = 0.75  # of the reports that are on time; the others are a day or two late
SHARED_OFFICE_RATE = 1 / 4  # of the years with a rival, from which an office may have several holders
PROVEN_SHARED_RATE = 1 / 6  # the same, where the years are too many for noise to explain them
OTHER_ROLE_PRECISION = 0.15  # a pattern with less tells of another role
LEAST_LEAN = 0.2  # the share of a pattern's uses by which one edge must lead, for it to report that edge
LEARNED_STEP = 0.05  # what is learned is rounded, so that a few more documents leave it as it is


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
    announced_odds: float = 12.0  # the same for "is appointed", "is elected" and "resigns"
    hint_odds: float = 8.0  # the same for the titles "new", "elect" and "outgoing"
    witness: float = 3.0  # the score of being in office at the news of one's oath or resignation
    loose_share: float = 0.88  # of "becomes" and "is dismissed", the share that falls on the day
    appointed_share: float = 0.68  # the same for "is appointed", as the news of the day
    announced_share: float = 0.4  # the same for "resigns", and for "was named on Monday"
    soon_days: float = 4.0  # from a report to the change, on average, where only a formality is left
    delay_days: float = 40.0  # the same, where it waits for a successor, a vote or a set date
    plan_share: float = 0.013  # of a report's odds, where it is made before its date
    cue_share: float = 0.02  # the same, where only a word of the pattern ties a date to the boundary
    misreported: float = 0.035  # the share of dates that is wrong although the evidence agrees

    # Terms
    length_days: float = 1500.0  # of a term, until it is learned
    direct: float = 1.0  # a direct handover, against one through holders who are never named
    comeback: float = 0.00019  # a term of someone who was seen in office before
    long_comeback: float = 0.05  # the same, where the news has them in office again after a term's length
    reach: float = 0.54  # the quantile of each boundary that is its estimate, counted outwards
