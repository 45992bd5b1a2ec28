"""Errors whose message is meant for the user. The command line prints them without a traceback."""


class TfwinError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(TfwinError):
    """A file or table cannot be read as what it should be."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        super().__init__(str(source), cause, line)
        self.source, self.cause, self.line = str(source), cause, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


class KnowledgeBaseError(TfwinError):
    """A knowledge base cannot be opened or written."""


class LossError(TfwinError):
    """Writing was refused, as it would destroy an input, a person's edits or another knowledge base."""


class QueryError(TfwinError):
    """A SPARQL query is malformed or not allowed."""


class QuestionError(TfwinError):
    """A question is not wholly understood, or names something ambiguous."""


class ServiceError(TfwinError):
    """A SPARQL endpoint, a graph store or a cluster failed."""
