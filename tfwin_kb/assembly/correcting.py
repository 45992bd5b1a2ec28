"""One correction at a time, as the command, the API and the explorer make them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from tfwin_kb import names
from tfwin_kb.assembly import changes, corrections, decisions, linking, operations
from tfwin_kb.assembly.corrections import SAME, Correction
from tfwin_kb.assembly.naming import Pairs, Roll
from tfwin_kb.assembly.revision import Sheets, all_terms
from tfwin_kb.assembly.terms import PAIR
from tfwin_kb.assembly.wording import change_table
from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.files import replacing
from tfwin_kb.mapping import Attribute
from tfwin_kb.storage import writer
from tfwin_kb.storage.snapshot import CORRECTIONS, LINKS, Snapshot, read_sheet
from tfwin_kb.tables import ACCEPT, REJECT
from tfwin_kb.terminal import printable
from tfwin_kb.wikidata import links as link_sheet

Current = Callable[[], Snapshot]  # gives the version that has taken in the sheets as they now are


@dataclass(frozen=True)
class Outcome:
    """A correction that was made or undone, and the terms that changed with it."""

    correction: Correction
    changes: pd.DataFrame
    undone: bool = False

    @property
    def id(self) -> str:
        return self.correction.id

    def __str__(self) -> str:
        said = f"{'Undone' if self.undone else 'Saved'}: {self.correction} (id {self.id})"
        return f"{said}\n{change_table(self.changes)}"


def correct(current: Current, cells: Mapping[str, Any]) -> Outcome:
    try:
        typed = Correction.from_cells(cells)
    except ValueError as error:
        raise TfwinError(str(error)) from None
    old = current()
    pairs, earlier = operations.stored_evidence(old).pairs, corrections.from_table(old.table("corrections"))
    exact = _of_names(typed, pairs) if typed.is_about_names else _of_term(typed, old, pairs, earlier)

    def edited(sheets: Sheets) -> bytes:
        return corrections.to_csv([*(each for each in sheets.corrections if each.id != exact.id), exact])

    return Outcome(exact, _save(current, CORRECTIONS, edited))


def undo(current: Current, id: str | None) -> Outcome:
    old = current()
    meant = [each for each in corrections.from_table(old.table("corrections")) if id in (None, each.id)]
    if not meant:
        raise TfwinError(f"{old.path} has no correction {f'with the id {id!r}' if id else 'to undo'}")

    def edited(sheets: Sheets) -> bytes:
        return corrections.to_csv(each for each in sheets.corrections if each.id != meant[-1].id)

    return Outcome(meant[-1], _save(current, CORRECTIONS, edited), undone=True)


def link(current: Current, key: tuple[str, str, str, str, int], qid: str | None) -> pd.DataFrame:
    return _save(current, LINKS, lambda sheets: link_sheet.to_csv(linking.with_link(sheets.links, key, qid)))


def _save(current: Current, sheet: str, edited: Callable[[Sheets], bytes]) -> pd.DataFrame:
    """The sheet is saved first. If the process is then killed, the next command applies it."""
    old = current()
    path = old.path
    with writer.sheets_locked(path):
        sheets = Sheets.read_unlocked(path, old)
        with replacing(path / sheet) as file:
            file.write(content := edited(sheets))
    try:
        return changes.between(old, current())
    except TfwinError:  # a refused edit must not stay behind and stop every later command
        with writer.sheets_locked(path):
            if read_sheet(path, sheet) == content:
                if (before := sheets.saved[sheet]) is None:
                    (path / sheet).unlink()
                else:
                    with replacing(path / sheet) as file:
                        file.write(before)
        raise


def _of_names(typed: Correction, pairs: Pairs) -> Correction:
    """With both names as the inputs spell them."""
    rolls = [Roll(pairs.names, (), style) for style in (names.PEOPLE, names.BODIES)]

    def spelled(name: str) -> str:
        found = rolls[0].bearers(name) or rolls[1].bearers(name)
        if len(found) > 1 and typed.action == SAME:  # which spelling of one name is meant does not matter
            found = sorted(pairs.labels(found))
        if len(found) != 1:
            raise _not_one(name, found, lambda: rolls[0].nearest(name), "name in the knowledge base")
        return found[0]

    one, other = spelled(typed.name), spelled(typed.other_name)
    if one == other:
        raise TfwinError(f"both names are read as {printable(one)}; give two different names in full")
    return replace(typed, name=one, other_name=other)


def _of_term(typed: Correction, old: Snapshot, pairs: Pairs, earlier: Sequence[Correction]) -> Correction:
    """With the attribute, the labels and, for new dates, a year of the term that they are for."""
    attributes = list(old.attributes.values())
    if typed.attribute:
        attributes = [old.attribute(typed.attribute)]
    terms = all_terms(old)
    terms = terms[terms["attribute"].isin([each.name for each in attributes])]
    named = _named_pairs(typed, attributes, pairs)
    own = terms[terms["value"].isin([each.value for each in named])]
    with_terms = set(own[PAIR].itertuples(index=False))
    found = [each for each in named if (each.attribute, each.entity, each.value) in with_terms]
    if not found and typed.action == REJECT:
        raise _no_term(typed, terms, earlier)
    found = found or [each for each in named if _is_claimed(each, old, pairs)]
    if len(rivals := {printable(f"{each.value} ({each.entity})") for each in found}) > 1:
        raise TfwinError(f"this may be {joined(abridged(sorted(rivals), 8), 'or')}; give the names in full")
    if len(found) > 1 or (not found and len(attributes) > 1):
        choices = abridged([each.attribute for each in found] or list(old.attributes), 8)
        raise TfwinError(f"say which attribute is meant: choose {joined(choices, 'or')} with --attribute")
    exact = found[0] if found else _with_new_names(typed, attributes[0], pairs)
    own = own[(own[PAIR] == [exact.attribute, exact.entity, exact.value]).all(axis=1)]
    meant = decisions.terms_meant(own.to_dict("records"), exact)
    if exact.action == REJECT and not meant:
        spans = [
            f"{first} to {last}" for first, last in zip(own["first_year"], own["last_year"], strict=True)
        ]
        raise TfwinError(f"{printable(exact.value)} has no such term in {exact.year}, but {joined(spans)}")
    if exact.action == ACCEPT and meant and not exact.year and (exact.start or exact.end):
        return replace(exact, year=decisions.year_within(meant[0], exact, earlier))
    return exact


def _named_pairs(typed: Correction, attributes: Sequence[Attribute], pairs: Pairs) -> list[Correction]:
    return [
        replace(typed, attribute=attribute.name, entity=entity, value=value)
        for attribute in attributes
        for entity in pairs.entities(attribute).bearers(typed.entity)
        for value in pairs.values(attribute, entity).bearers(typed.value)
    ]


def _is_claimed(correction: Correction, old: Snapshot, pairs: Pairs) -> bool:
    return pairs.claims(old.attributes[correction.attribute], correction.entity, correction.value)


def _with_new_names(typed: Correction, attribute: Attribute, pairs: Pairs) -> Correction:
    """A term may be added for a name that no input has, but not for what looks like a slip."""

    def spelled(name: str, roll: Roll) -> str:
        found = roll.bearers(name)
        if len(found) > 1:
            raise _not_one(name, found, list, "")
        if not found and (slips := roll.slips(name)):
            raise TfwinError(
                f"did you mean {joined(list(map(printable, slips)), 'or')}? "
                f"If {printable(name)!r} is another name, write the row in {CORRECTIONS}"
            )
        return found[0] if found else name

    entity = spelled(typed.entity, pairs.entities(attribute))
    value = spelled(typed.value, pairs.values(attribute, entity))
    return replace(typed, attribute=attribute.name, entity=entity, value=value)


def _no_term(typed: Correction, terms: pd.DataFrame, earlier: Sequence[Correction]) -> TfwinError:
    entities = Roll(terms["entity"], (), names.BODIES)
    if not (found := entities.bearers(typed.entity)):
        return _not_one(typed.entity, [], lambda: entities.nearest(typed.entity), "entity with a term")
    rejected = [each.value for each in earlier if each.action == REJECT and each.entity in found]
    if label := Roll(rejected, (), names.PEOPLE).label(typed.value):
        return TfwinError(f"{printable(label)} is rejected already")
    values = Roll(terms["value"][terms["entity"].isin(found)], (), names.PEOPLE)
    return _not_one(
        typed.value, [], lambda: values.nearest(typed.value), f"term of {printable(found[0])} for"
    )


def _not_one(name: str, found: Sequence[str], nearest: Callable[[], Sequence[str]], what: str) -> TfwinError:
    if found:
        rivals = joined(abridged(list(map(printable, found)), 8), "or")
        return TfwinError(f"{printable(name)!r} may be {rivals}; give the name in full")
    close = joined(list(map(printable, nearest())))
    return TfwinError(
        f"there is no {what} {printable(name)!r}" + (f"; the nearest: {close}" if close else "")
    )
