"""The one guard for every command that writes: nothing that a person gave or made is lost unasked."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import BinaryIO

from tfwin_kb.english.grammar import joined
from tfwin_kb.errors import KnowledgeBaseError, LossError
from tfwin_kb.files import replacing
from tfwin_kb.storage.snapshot import CACHE, COMMITTED, MANIFEST, SHEETS, Snapshot


@contextmanager
def writing(
    path: Path, inputs: Iterable[str | Path] = (), snapshot: Snapshot | None = None
) -> Iterator[BinaryIO]:
    """Write a command's output, whole or not at all, unless `check_output` refuses the path."""
    check_output(path, inputs, snapshot)
    with replacing(path) as file:
        yield file


def check_output(path: Path, inputs: Iterable[str | Path] = (), snapshot: Snapshot | None = None) -> None:
    """Refuse to write over an input of the command or of `snapshot`, or a file of any knowledge base."""
    target = path.resolve()
    if _is_in_a_knowledge_base(target):
        raise LossError(f"{path} is part of a knowledge base; choose another file")
    if not target.is_file():
        return
    if any(_is_read_from(target, Path(each).expanduser()) for each in inputs):
        raise LossError(f"{path} is an input, and writing there would destroy it; choose another file")
    if snapshot and (_was_read(target, snapshot) or _was_read(path.parent.resolve() / path.name, snapshot)):
        raise LossError(
            f"{path} is an input of {snapshot.path}, and writing there would destroy it; choose another file"
        )


def refuse_loss(target: object, losses: Sequence[str], replace: bool) -> None:
    """Refuse to replace something that holds what is named in `losses`, unless the user has said to."""
    if losses and not replace:
        raise LossError(
            f"{target} holds {joined(losses)}, which would be lost; choose another place, or give --replace"
        )


def places(inputs: Iterable[str | Path], knowledge_base: Path) -> list[str]:
    """Marks by which a knowledge base knows its inputs again, without giving their folders away.

    Each path is marked as it is and as seen from the knowledge base, so the two may be moved together.
    """
    home = knowledge_base.resolve()
    paths = [Path(each).expanduser().resolve() for each in inputs]
    spellings = [spelling for path in paths for spelling in (path, os.path.relpath(path, home))]
    return [hashlib.blake2b(os.fsencode(each), digest_size=8).hexdigest() for each in spellings]


def _is_in_a_knowledge_base(target: Path) -> bool:
    for folder in target.parents:
        own_name = target.relative_to(folder).parts[0]
        if folder == target.parent or own_name in (CACHE, COMMITTED):
            try:
                if own_name in (*Snapshot(folder).manifest["files"], *SHEETS, MANIFEST, CACHE, COMMITTED):
                    return True
            except (KnowledgeBaseError, OSError):
                continue
    return False


def _is_read_from(target: Path, given: Path) -> bool:
    if not given.is_dir():
        return given.exists() and target.samefile(given)
    # A folder's files may be links to files elsewhere.
    return target.is_relative_to(given.resolve()) or any(
        each.is_symlink() and target.is_relative_to(each.resolve()) for each in given.rglob("*")
    )


def _was_read(target: Path, snapshot: Snapshot) -> bool:
    known = {mark for key in ("places", "other_places") for mark in snapshot.manifest.get(key, ())}
    entries = snapshot.manifest["inputs"]
    if known.intersection(places([target], snapshot.path)):
        return True
    # An entry is named from the input down, and a file in an archive as `archive.zip:file`.
    namesakes = [
        (entry, name)
        for entry in entries
        if target.name in entry["name"]
        for name in {PurePath(entry["name"]), PurePath(entry["name"].partition(":")[0])}
        if name.name == target.name
    ]
    if not namesakes:
        return False
    with target.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    for entry, name in namesakes:
        # Format version 1 kept only the name and the digest, and the file may have grown since.
        if entry["sha256"] == digest or "options" not in entry:
            return True
        inner = name.parts[1:]
        if inner and target.parts[-len(inner) :] == inner:
            folder = target.parents[len(inner) - 1]
            if known.intersection(places([folder], snapshot.path)):
                return True
    return False
