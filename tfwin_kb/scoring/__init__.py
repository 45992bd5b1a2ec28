"""Terms measured against true ones: what they state, date by date, and what they estimate, year by year."""

from tfwin_kb.scoring.dates import DateScores, Share, score_dates
from tfwin_kb.scoring.judging import NOT_HOLDER, OTHER_TIME, REPEATED, WRONG_END, WRONG_START
from tfwin_kb.scoring.matching import Matched
from tfwin_kb.scoring.years import Scores, YearScores, score_years

__all__ = [
    "NOT_HOLDER",
    "OTHER_TIME",
    "REPEATED",
    "WRONG_END",
    "WRONG_START",
    "DateScores",
    "Matched",
    "Scores",
    "Share",
    "YearScores",
    "score_dates",
    "score_years",
]
