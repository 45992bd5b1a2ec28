"""One version of a knowledge base, arranged for the explorer's pages."""

import threading
from collections import Counter
from functools import cached_property

import pandas as pd
from starlette.concurrency import run_in_threadpool

from tfwin_kb.analysis.review import Review, accepted_terms, review
from tfwin_kb.analysis.rows import Row, records
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.years import spanned_years
from tfwin_kb.views.comparison import Comparison
from tfwin_kb.views.drawings import item_ids
from tfwin_kb.web.search import SIDES, Search
from tfwin_kb.wikidata.summary import summarise


class Catalog:
    """An item is an entity or a value, under all its spellings. Its id is its Wikidata item or its name."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        terms = snapshot.table("terms")
        ids = {f"{side}_id": item_ids(terms, side) for side in SIDES}
        self.terms = terms.assign(**ids, **spanned_years(terms))
        self.questions: list[str] | None = None  # examples, once a worker has been asked for them

    def terms_of(self, side: str, *ids_or_names: str) -> pd.DataFrame:
        """An item's terms, by the first id or name that it has, or had before it was linked or renamed."""
        terms, spellings = self.terms, self.snapshot.table("spellings")
        ids, spellings = terms[f"{side}_id"], spellings[(spellings["value"] == "") == (side == "entity")]
        for wanted in filter(None, ids_or_names):
            for found in (
                ids == wanted,
                terms[side] == wanted,
                terms[side].isin(spellings[side][spellings["spelling"] == wanted]),
            ):
                if found.any():
                    return terms[ids.isin(ids[found].unique())]
        return terms.head(0)

    def term(self, term: str) -> Row | None:
        return next(iter(records(self.terms[self.terms["term"] == term])), None)

    def successor(self, attribute: str, entity: str, value: str, year: int) -> Row | None:
        """What has become of a term whose id is gone: its pair's term that lies nearest to the year."""
        own = self.terms_of("entity", entity)
        own = own[(own["attribute"] == attribute) & own.index.isin(self.terms_of("value", value).index)]
        return min(
            records(own),
            key=lambda term: max(term["first_year"] - year, year - term["last_year"]),
            default=None,
        )

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each item's `side`, `id`, `name`, `label`, number of `terms` and `weight`, the weightiest first."""
        # Among items with as many terms, the one whose terms cite more is the better known.
        cited = self.terms["term"].map(self.snapshot.table("references")["term"].value_counts()).fillna(0)
        terms = self.terms.assign(weight=1 + cited / 5)
        sides = [
            terms.groupby(f"{side}_id")
            .agg(
                name=(side, "first"),
                label=(f"{side}_label", "first"),
                terms=("term", "size"),
                weight=("weight", "sum"),
            )
            .reset_index(names="id")
            .assign(side=side)
            for side in SIDES
        ]
        return pd.concat(sides).sort_values(["weight", "label"], ascending=[False, True], ignore_index=True)

    @cached_property
    def nouns(self) -> dict[str, str]:
        """What to call each attribute in a list. A country's president is told from a company's."""
        attributes = self.snapshot.attributes
        uses = Counter(each.noun for each in attributes.values())
        return {
            name: each.noun if uses[each.noun] == 1 else f"{each.noun} ({each.entity_type.noun})"
            for name, each in attributes.items()
        }

    @cached_property
    def offices(self) -> pd.DataFrame:
        """Each `attribute` with its `noun` and its numbers of `terms` and `entities`, the largest first."""
        sizes = self.terms.groupby("attribute").agg(terms=("term", "size"), entities=("entity_id", "nunique"))
        nouns = pd.Series(self.nouns, name="noun")
        sizes = sizes.reindex(nouns.index, fill_value=0).join(nouns).reset_index(names="attribute")
        return sizes.sort_values(["terms", "noun"], ascending=[False, True], ignore_index=True)

    @cached_property
    def search(self) -> Search:
        return Search(self.snapshot, self.terms, self.items)

    @cached_property
    def review(self) -> Review:
        return review(self.snapshot, None)

    @cached_property
    def links(self) -> dict[tuple[str, str], list[Row]]:
        """The rows of the links table, by attribute and entity."""
        found: dict[tuple[str, str], list[Row]] = {}
        for link in records(self.snapshot.table("links")):
            found.setdefault((link["attribute"], link["entity"]), []).append(link)
        return found

    @cached_property
    def accepted(self) -> set[str]:
        return accepted_terms(self.snapshot)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.snapshot, summarise(self.snapshot))


class Catalogs:
    """Hands out the catalog of the newest version."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._lock = kb, threading.Lock()
        self._catalog: Catalog | None = None

    async def newest(self) -> Catalog:
        return await run_in_threadpool(self.current)

    def current(self) -> Catalog:
        with self._lock:
            snapshot, last = self._kb.snapshot(), self._catalog
            if last is not None and last.snapshot is snapshot:
                return last
            self._catalog = Catalog(snapshot)
            # New examples need the graph indexed, and a correction should not wait for that.
            if last and all(
                last.snapshot.manifest[key] == snapshot.manifest[key] for key in ("inputs", "attributes")
            ):
                self._catalog.questions = last.questions
            return self._catalog
