"""One version of a knowledge base, arranged for the explorer's pages."""

import threading
from functools import cached_property

import pandas as pd
from rapidfuzz import fuzz, process
from starlette.concurrency import run_in_threadpool

from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.names import countries, fold
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.views.drawings import item_ids
from tfwin_kb.wikidata.summary import Summary, summarise

SIDES = ("entity", "value")
_LONGEST_SEARCH, _LEAST_LIKENESS = 200, 78


class Catalog:
    """An item is an entity or a value, under all its spellings. Its id is its Wikidata item or its name."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        terms = snapshot.table("terms")
        self.terms = terms.assign(**{f"{side}_id": item_ids(terms, side) for side in SIDES})
        self.questions: list[str] | None = None  # examples, once a worker has been asked for them

    def terms_of(self, side: str, id_or_name: str) -> pd.DataFrame:
        """An item's terms. Its name still finds it after linking, so that bookmarks last."""
        ids = self.terms[f"{side}_id"]
        return self.terms[ids.isin([id_or_name, *ids[self.terms[side] == id_or_name].unique()])]

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each item's `side`, `id`, `label` and number of `terms`, in the order of the labels."""
        sides = [
            self.terms.groupby(f"{side}_id")
            .agg(label=(f"{side}_label", "first"), terms=("term", "size"))
            .reset_index(names="id")
            .assign(side=side)
            for side in SIDES
        ]
        return pd.concat(sides).sort_values("label", key=lambda labels: labels.str.lower(), ignore_index=True)

    @cached_property
    def summary(self) -> Summary:
        snapshot = self.snapshot
        return summarise(
            snapshot.table("terms"), snapshot.table("wikidata_terms"), list(snapshot.attributes.values())
        )

    def search(self, text: str) -> tuple[pd.DataFrame, bool]:
        """The items with a name whose words start as typed, best first; or else the nearest. And which."""
        key, names = fold(text[:_LONGEST_SEARCH]), self._names
        if not key:  # a name may be all punctuation
            return self.items[self.items["label"] == text], True
        found = names
        for word in set(key.split()):
            found = found[found["key"].str.contains(f" {word}", regex=False)]
        if is_match := bool(len(found)):
            is_whole = found["key"].str.contains(f" {key} ", regex=False)
            found = found.assign(rank=is_whole.astype("int8") + (found["key"] == f" {key} "))
            found = found.sort_values(["rank", "terms", "item"], ascending=[False, False, True])
        else:
            near = process.extract(
                key, self._keys, scorer=fuzz.WRatio, score_cutoff=_LEAST_LIKENESS, limit=20
            )
            found = names.iloc[[position for *_, position in near]]
        return self.items.iloc[found["item"].unique()], is_match

    @cached_property
    def _names(self) -> pd.DataFrame:
        """Every `key` by which an `item` is found: its spellings, labels, aliases and Wikidata id."""
        terms, spellings = self.terms, self.snapshot.table("spellings")
        named = [
            pd.DataFrame({"side": side, "id": terms[f"{side}_id"], "name": terms[column]})
            for side in SIDES
            for column in (side, f"{side}_label", f"{side}_qid")
        ]
        respelled = spellings.merge(terms[["attribute", "entity", "value", "value_id"]])
        named.append(
            pd.DataFrame({"side": "value", "id": respelled["value_id"], "name": respelled["spelling"]})
        )
        of_countries = [name for name, each in self.snapshot.attributes.items() if each.entity == "COUNTRY"]
        places = terms[terms["attribute"].isin(of_countries)][["entity_id", "entity", "entity_label"]]
        aliases = [
            ("entity", place, alias)
            for place, *spelled in places.drop_duplicates().to_numpy().tolist()
            for name in spelled
            for alias in countries.spellings(countries.canonical(name) or "")
        ]
        names = pd.concat([*named, pd.DataFrame(aliases, columns=["side", "id", "name"], dtype="str")])
        names = names[names["name"] != ""].drop_duplicates().merge(self.items.reset_index(names="item"))
        keys = pd.array([f" {fold(name)} " for name in names["name"].to_numpy()], dtype="str")
        return names[["item", "terms"]].assign(key=keys).drop_duplicates()

    @cached_property
    def _keys(self) -> list[str]:
        return self._names["key"].str.strip().to_numpy().tolist()


class Catalogs:
    """Hands out the catalog of the newest version."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._lock = kb, threading.Lock()
        self._catalog: Catalog | None = None

    async def newest(self) -> Catalog:
        return await run_in_threadpool(self._newest)

    def _newest(self) -> Catalog:
        with self._lock:
            snapshot = self._kb.snapshot()
            if self._catalog is None or self._catalog.snapshot is not snapshot:
                self._catalog = Catalog(snapshot)
            return self._catalog
