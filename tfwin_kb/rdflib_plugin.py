"""`Graph().parse("fact_president.txt", format="tfwin", attribute="president")`."""

import shutil
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rdflib import Graph
from rdflib.parser import InputSource, Parser

from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.rdf.rdflib_graph import fill


class TfwinParser(Parser):
    """Reads whatever `KnowledgeBase.build` reads, with the same options."""

    def parse(self, source: InputSource, sink: Graph, attribute: Any = None, **options: Any) -> None:
        # The copy keeps the name, which tells the compression and the signal.
        name = Path(url2pathname(urlsplit(str(source.getSystemId() or "")).path)).name
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, name or "data.txt")
            stream: Any = source.getByteStream()
            with copy.open("wb") as file:
                shutil.copyfileobj(stream, file)
            turtle = KnowledgeBase.build(copy, attribute, **options).snapshot().turtle()
        fill(sink, turtle)
