"""The `neo4j` command."""

import click

from ull_graph.api.serving import download_neo4j, serve_neo4j


@click.command()
@click.option("--home", metavar="FOLDER", default="neo4j.graph", show_default=True, help="Where it keeps its data.")
@click.option("--port", type=click.IntRange(1, 65535), default=7687, show_default=True, help="The Bolt port.")
@click.option(
    "--http-port", type=click.IntRange(0, 65535), default=7474, show_default=True, help="Browser's port; 0 for none."
)
@click.option("--heap", metavar="SIZE", default="2g", show_default=True, help="The server's Java heap.")
@click.option("--setting", "settings", metavar="NAME=VALUE", multiple=True, help="A line of neo4j.conf. Repeatable.")
@click.option("--download-only", is_flag=True, help="Fetch the server, print where it is kept, and stop.")
def neo4j(home: str, port: int, http_port: int, heap: str, settings: tuple[str, ...], download_only: bool) -> None:
    """Run Neo4j 5.26 and its Browser on 127.0.0.1, without Docker.

    Needs Java 17 or 21, and Maven for the first run, which downloads the server. The user is neo4j, and the first
    start in a folder takes its password from NEO4J_PASSWORD.

    \b
    Example:
      export NEO4J_PASSWORD=...
      ull-graph neo4j &
      ull-graph copy bolt://127.0.0.1:7687
    """
    if download_only:
        click.echo(download_neo4j())
    else:
        serve_neo4j(home, port=port, http_port=http_port, heap=heap, settings=settings)


COMMANDS = [neo4j]
