"""TFWIN's equations in plain Python, step by step. It shares no code with the package.

An observation is (pattern, signal, entity, value, year, count).
"""

from collections import Counter, defaultdict


class Facts:
    """One interval for each accepted pair, looked up by entity and by value."""

    def __init__(self, invariants):
        self.invariants = invariants
        self.intervals = {}
        self.values_of = defaultdict(set)
        self.entities_of = defaultdict(set)

    def stretched(self, entity, value, year):
        first, last = self.intervals.get((entity, value), (year, year))
        return min(first, year), max(last, year)

    def overlaps(self, pair, first, last):
        start, end = self.intervals[pair]
        return start <= last and first <= end

    def label(self, entity, value, year):
        """w: 1 inside an accepted term, -1 if accepting the tuple would break an invariant, else 0."""
        first, last = self.stretched(entity, value, year)
        if self.intervals.get((entity, value)) == (first, last):
            return 1
        for other in self.values_of[entity] - {value}:
            if "one_value_ever" in self.invariants:
                return -1
            if "one_value_at_a_time" in self.invariants and self.overlaps((entity, other), first, last):
                return -1
        for other in self.entities_of[value] - {entity}:
            if "one_entity_ever" in self.invariants:
                return -1
            if "one_entity_at_a_time" in self.invariants and self.overlaps((other, value), first, last):
                return -1
        return 0

    def accept_until_conflict(self, ranked):
        """Gives the number of tuples accepted."""
        for accepted, (entity, value, year) in enumerate(ranked):
            if self.label(entity, value, year) < 0:
                return accepted
            self.intervals[entity, value] = self.stretched(entity, value, year)
            self.values_of[entity].add(value)
            self.entities_of[value].add(entity)
        return len(ranked)


def tfwin(observations, seeds, invariants, alpha=7, counts="both", shared_reliability=False):
    """Gives the interval of each accepted pair, and the reliability of each (pattern, signal)."""
    count_of = Counter()
    for pattern, signal, entity, value, year, count in observations:
        count_of[pattern, signal, (entity, value, year)] += count

    def source(pattern, signal):
        return pattern if shared_reliability else (pattern, signal)

    # Step 1: the seed's tuples, by falling count.
    seed_count = Counter()
    for (pattern, _, triple), count in count_of.items():
        if pattern in seeds:
            seed_count[triple] += count
    facts = Facts(invariants)
    facts.accept_until_conflict(sorted(seed_count, key=lambda triple: (-seed_count[triple], triple)))

    triples = {triple for _, _, triple in count_of}
    while True:
        # Step 2: labels.
        label = {triple: facts.label(*triple) for triple in triples}

        # Step 3: r = Σ c·w / Σ c·|w|.
        agreeing, labelled = Counter(), Counter()
        for (pattern, signal, triple), count in count_of.items():
            weight = count if counts in ("both", "reliability") else 1
            agreeing[source(pattern, signal)] += weight * label[triple]
            labelled[source(pattern, signal)] += weight * abs(label[triple])
        reliability = {key: agreeing[key] / labelled[key] if labelled[key] else 0 for key in labelled}

        # Step 4: trust = Σ c·r / Σ c.
        vouched, support = Counter(), Counter()
        for (pattern, signal, triple), count in count_of.items():
            if label[triple] == 0 and labelled[source(pattern, signal)] >= alpha:
                weight = count if counts in ("both", "trust") else 1
                vouched[triple] += weight * reliability[source(pattern, signal)]
                support[triple] += weight
        trust = {triple: round(vouched[triple] / support[triple], 9) for triple in support}

        # Step 5: accept by falling trust.
        fit = [triple for triple in trust if trust[triple] >= 0 and support[triple] >= alpha]
        ranked = sorted(fit, key=lambda triple: (-trust[triple], -support[triple], triple))
        if not facts.accept_until_conflict(ranked):
            by_signal = {
                (pattern, signal): reliability[source(pattern, signal)] for pattern, signal, _ in count_of
            }
            return facts.intervals, by_signal
