"""The command line. Each command is imported only when it runs, and imports its heavy parts later still."""

import atexit
import gc
import importlib
import logging
import os
import pkgutil
from typing import Any

import click

from tfwin_kb.errors import TfwinError
from tfwin_kb.version import __version__

# The libraries read these as they are imported.
_LIBRARY_SETTINGS = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # so that Arrow and numpy reuse what the other has freed
    "OPENBLAS_THREAD_TIMEOUT": "4",  # or else an idle thread on each core spins for a tenth of a second
}


class _Commands(click.Group):
    """Every public module of this package is the command of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TfwinError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(("Warning: " if record.levelno > logging.INFO else "") + record.getMessage(), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Turn dated text into a temporal knowledge graph in Wikidata's shape."""
    # The commands make many objects and few cycles; frequent collections would take a fifth of their time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    logger = logging.getLogger("tfwin_kb")
    logger.handlers = [_ToStandardError()]
    logger.setLevel(logging.INFO)
