"""`serve --edit`: decisions sent by the explorer's forms. Each is saved before it is answered."""

import re
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tfwin_kb.analysis.rows import Row, records
from tfwin_kb.assembly.correcting import Outcome
from tfwin_kb.assembly.corrections import Correction
from tfwin_kb.assembly.decisions import year_within
from tfwin_kb.assembly.operations import stored_evidence
from tfwin_kb.assembly.terms import PAIR
from tfwin_kb.english.grammar import counted
from tfwin_kb.errors import TfwinError
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.tables import ACCEPT
from tfwin_kb.web.catalog import Catalog, Catalogs
from tfwin_kb.web.guard import is_loopback
from tfwin_kb.web.limits import RequestError
from tfwin_kb.web.requests import parameters
from tfwin_kb.wikidata.tables import LINK_KEY, ROLES

Form = Mapping[str, str]

_FAILED = "Not saved"
_OWN_PATH = re.compile(r"(?:/[\w-]+)+", re.ASCII)


@dataclass
class Notice:
    """What came of one request."""

    result: str
    subject: str
    undo: Callable[[], object] | None = None  # None once it has been undone, too
    changes: int = 0  # of terms
    number: int = 0
    is_interim: bool = False  # inference has yet to draw the consequences

    @property
    def has_failed(self) -> bool:
        return self.result == _FAILED

    def __str__(self) -> str:
        changed = f" {counted(self.changes, 'term')} changed." * bool(self.changes)
        later = " What follows for other terms shows in a few seconds." * self.is_interim
        return f"{self.result}: {self.subject}.{changed}{later}"


class Editor:
    """Carries out decisions one at a time, and remembers how to undo those of this run."""

    def __init__(self, kb: KnowledgeBase, catalogs: Catalogs) -> None:
        self.token = secrets.token_urlsafe(32)  # in every form; another site cannot read our pages
        self._kb, self._catalogs, self._lock = kb, catalogs, threading.Lock()
        self._notices: dict[str, Notice] = {}
        stored_evidence(kb.snapshot())  # loaded now, so that the first decision is as quick as the rest

    def notice(self, number: str) -> Notice | None:
        return self._notices.get(number)

    @property
    def last(self) -> Notice | None:
        """The newest decision that can still be undone."""
        return next((each for each in reversed(list(self._notices.values())) if each.undo), None)

    def decide(self, form: Form) -> Notice:
        actions: dict[str, Callable[[Form], Notice]] = {
            "accept": self._accept,
            "reject": self._reject,
            "same": partial(self._compare, self._kb.same),
            "apart": partial(self._compare, self._kb.apart),
            "link": self._link,
            "unlink": self._unlink,
            "withdraw": self._withdraw,
            "undo": self._undo,
        }
        if form.get("action") not in actions:
            raise RequestError(HTTPStatus.BAD_REQUEST, f"the action must be one of {', '.join(actions)}")
        with self._lock:
            try:
                notice = actions[form["action"]](form)
                notice.is_interim = self._kb.snapshot().is_amended
            except (TfwinError, OSError) as error:
                notice = Notice(_FAILED, str(error))
            notice.number = len(self._notices) + 1
            self._notices[str(notice.number)] = notice
        return notice

    def _accept(self, form: Form) -> Notice:
        start, end = (form.get(edge, "").strip() for edge in ("start", "end"))
        return self._saved(self._kb.accept(**self._meant(form), start=start, end=end))

    def _reject(self, form: Form) -> Notice:
        return self._saved(self._kb.reject(**self._meant(form)))

    def _compare(self, judge: Callable[[str, str], Outcome], form: Form) -> Notice:
        return self._saved(judge(form.get("name", "").strip(), form.get("other", "").strip()))

    def _saved(self, outcome: Outcome) -> Notice:
        undo = partial(self._kb.undo, outcome.id)
        return Notice("Saved", str(outcome.correction), undo, len(outcome.changes))

    def _link(self, form: Form) -> Notice:
        links = {link["role"]: link for link in links_of(self._catalogs.current(), self._term(form))}
        if not (link := links.get(form.get("role", ""))):
            raise TfwinError(f"only the {' or '.join(links)} of this term can be linked")
        key, qid = {name: link[name] for name in LINK_KEY}, form.get("qid", "").strip()
        self._kb.link(**key, qid=qid)
        undo = partial(self._kb.link, **key, qid=link["qid"] if link["edited"] else None)
        return Notice("Saved", f"link {link['name']} to {qid or 'no item'}", undo)

    def _unlink(self, form: Form) -> Notice:
        links = self._catalogs.current().snapshot.table("links")
        for link in records(links[links["edited"]]):
            if all(str(link[name]) == form.get(name, "") for name in LINK_KEY):
                key = {name: link[name] for name in LINK_KEY}
                self._kb.link(**key, qid=None)
                undo = partial(self._kb.link, **key, qid=link["qid"])
                return Notice("Withdrawn", f"the edited link of {link['value'] or link['entity']}", undo)
        raise TfwinError("that link is not edited any more")

    def _withdraw(self, form: Form) -> Notice:
        # Without an id, `undo` would take the last correction.
        outcome = self._kb.undo(form.get("id") or "?")
        return Notice("Withdrawn", str(outcome.correction), changes=len(outcome.changes))

    def _undo(self, form: Form) -> Notice:
        notice = self.notice(form.get("number", ""))
        if notice is None or notice.undo is None:
            raise TfwinError("there is nothing to undo")
        undo, notice.undo = notice.undo, None
        undo()
        return Notice("Undone", notice.subject)

    def _term(self, form: Form) -> Row:
        if term := self._catalogs.current().term(form.get("term", "")):
            return term
        raise TfwinError("that term has changed since the page was shown")

    def _meant(self, form: Form) -> dict[str, Any]:
        term = self._term(form)
        pair = {name: term[name] for name in PAIR}
        return pair | {"year": year_within(dict(term), Correction(ACCEPT, **pair), ()) or None}


def links_of(catalog: Catalog, term: Row) -> list[Row]:
    """A term's rows of the links table, with their `name`; blank ones where it has none yet."""
    stored = catalog.links.get((term["attribute"], term["entity"]), [])
    found: list[Row] = []
    for role in reversed(ROLES):
        if role != "office" or term["office_label"]:
            key = {"attribute": term["attribute"], "entity": term["entity"], "role": role}
            key["value"] = term["value"] if role == "value" else ""
            blank = {
                **key,
                "year": 0,
                "qid": term[f"{role}_qid"],
                "edited": False,
                "runners_up": "",
                "reason": "",
            }
            own = [
                link
                for link in stored
                if (link["role"], link["value"]) == (role, key["value"])
                and (not link["year"] or term["first_year"] <= link["year"] <= term["last_year"])
            ]
            # A link for some years wins over the one for all.
            link = max(own, key=lambda each: bool(each["year"]), default=blank)
            found.append({**link, "name": term[f"{role}_label"]})
    return found


async def edit(request: Request) -> Response:
    editor: Editor | None = request.app.state.editor
    if editor is None:
        raise RequestError(
            HTTPStatus.FORBIDDEN, "this server is read-only; start it with --edit to make corrections"
        )
    _check_sender(request)
    form = dict(await parameters(request))
    if not secrets.compare_digest(form.get("token", "").encode(), editor.token.encode()):
        raise RequestError(
            HTTPStatus.FORBIDDEN, "that page is not from this run of the server; go back and reload it"
        )
    notice = await run_in_threadpool(editor.decide, form)
    return RedirectResponse(_back(form.get("back", ""), notice), HTTPStatus.SEE_OTHER)


def _check_sender(request: Request) -> None:
    headers = request.headers
    if not (request.client and is_loopback(request.client.host) and is_loopback(request.url.hostname or "")):
        raise RequestError(HTTPStatus.FORBIDDEN, "edits are taken only from this machine")
    own = f"http://{headers.get('host')}"
    if headers.get("origin", own) != own or headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise RequestError(HTTPStatus.FORBIDDEN, "edits from other web sites are refused")


def _back(address: str, notice: Notice) -> str:
    """The page of ours that the form was on, with the notice to show there."""
    path, _, query = address.partition("?")
    kept = [(name, value) for name, value in parse_qsl(query) if name not in ("done", "gone")]
    path = path if _OWN_PATH.fullmatch(path) else "/review"
    return f"{path}?{urlencode([*kept, ('done', notice.number)])}"
