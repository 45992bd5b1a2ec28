"""The table of what each pattern turned out to mean, with each signal."""

import numpy as np
import pandas as pd

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.evidence import Evidence, damped
from tfwin_kb.inference.timeline.fitting import Fit
from tfwin_kb.inference.timeline.terms import rounded
from tfwin_kb.inference.timeline.timing import END, IN_TERM, INSIDE, LONG_BEFORE, START, YEAR_AFTER
from tfwin_kb.settings import SIGNALS

_TIMINGS = np.array(["before", "start", "inside", "end", "after", "unrelated"])
_UNRELATED_PRECISION = 0.2
_UNRELATED_SHARE = 0.2  # of its times, both before and after


def list_patterns(evidence: Evidence, fit: Fit, patterns: pd.Index) -> pd.DataFrame:
    timing = fit.timing
    sources, source_of_usage = np.unique(timing.pattern * len(SIGNALS) + timing.signal, return_inverse=True)
    pattern, signal = np.divmod(sources, len(SIGNALS))
    source = source_of_usage[timing.usage]
    usage_count = np.bincount(timing.usage, evidence.count)
    count = np.bincount(source_of_usage, usage_count)
    chances = np.array(
        [
            np.bincount(source_of_usage, usage_count * column) / count
            for column in timing.chances(fit.holders.precision)
        ]
    )
    precision = fit.holders.precision[pattern]

    # What its words foretell counts as one more observation, which matters for a rare pattern.
    weight = damped(evidence.count) * (evidence.year != 0)
    foretold = precision * chances[IN_TERM].sum(0)
    in_term = (np.bincount(source, weight * fit.in_term) + foretold) / (np.bincount(source, weight) + 1)

    grouped = np.add.reduceat(chances, [LONG_BEFORE, START, INSIDE, END, YEAR_AFTER])
    unrelated = (precision < _UNRELATED_PRECISION) | (np.minimum(grouped[0], grouped[-1]) > _UNRELATED_SHARE)
    claims = np.sort(source * evidence.pairs + evidence.pair)
    return pd.DataFrame(
        {
            "pattern": patterns[pattern],
            "signal": np.array(SIGNALS)[signal],
            "count": count.astype(int),
            "pairs": np.bincount(claims[starts_run(claims)] // evidence.pairs),
            "reliability": (2 * in_term - 1).round(3),
            "precision": rounded(precision),
            "timing": np.where(
                np.bincount(source, weight) > 0, _TIMINGS[np.where(unrelated, -1, grouped.argmax(0))], ""
            ),
        }
    )
