from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.web.limits import Limits


@click.command(context_settings={"show_default": True})
@_options.kb
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", help="The address to listen on. There is no login.")
@click.option(
    "--allow-host", "other_hosts", multiple=True, metavar="NAME", help="A further host name to answer as."
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="SITE",
    help="A web site whose pages may use the endpoint.",
)
@click.option("--edit", is_flag=True, help="Take corrections in the explorer, from this machine only.")
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 86_400),
    default=Limits.seconds,
    metavar="SECONDS",
    help="Stop a query after this long.",
)
def serve(
    kb: Path,
    port: int,
    host: str,
    other_hosts: tuple[str, ...],
    origins: tuple[str, ...],
    edit: bool,
    timeout: float,
) -> None:
    """Serve the explorer at / and a SPARQL endpoint at /sparql."""
    from tfwin_kb.web import server

    def ready(address: str) -> None:
        click.echo(f"Explorer: {address}\nEndpoint: {address}sparql" + f"\nReview:   {address}review" * edit)

    server.serve(kb, host, port, Limits(seconds=timeout), server.Access(other_hosts, origins, edit), ready)
