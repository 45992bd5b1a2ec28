"""Draw random terms of a knowledge base with their sentences, to be read and judged."""

import argparse

import pandas as pd

from tfwin_kb import KnowledgeBase

_SHOWN = 3  # sentences for each term


def drawn(terms: pd.DataFrame, size: int, seed: int) -> pd.DataFrame:
    return terms.sort_values("term").sample(min(size, len(terms)), random_state=seed)


def described(term: pd.Series, references: pd.DataFrame) -> str:
    """The statement, then the sentences that date it, its first and its last."""
    times = [f"{side} {term[side]}" for side in ("start", "end") if term[side]]
    times += [f"surely {term['held_from']} to {term['held_until']}"] if term["held_from"] else []
    times += [flag for flag in ("ended", "acting") if term[flag]]
    own = references[references["term"] == term["term"]].astype({"published": str}).sort_values("published")
    dating = (own[own[f"gives_{side}"]].head(1) for side in ("start", "end"))
    shown = pd.concat([*dating, own.head(1), own.tail(1)]).drop_duplicates("sentence").head(_SHOWN)
    lines = (f"    {each.published} {each.sentence}" for each in shown.itertuples())
    return "\n".join(
        [f"{term['value']}, {term['attribute']} of {term['entity']}: {', '.join(times)}", *lines]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", help="the folder of a knowledge base")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--attribute", help="draw only its terms")
    asked = parser.parse_args()
    kb = KnowledgeBase.open(asked.kb)
    terms = kb.terms[kb.terms["attribute"] == asked.attribute] if asked.attribute else kb.terms
    print(f"{terms['attribute'].nunique()} attributes, {len(terms):,} terms")
    for number, (_, term) in enumerate(drawn(terms, asked.size, asked.seed).iterrows(), 1):
        print(f"{number}. {described(term, kb.references)}")


if __name__ == "__main__":
    main()
