from pathlib import Path
from typing import Any

import click

from arena.cli import _options
from arena.cli._output import OutputFile, write_output


@click.command()
@click.argument("entry", required=False)
@click.option("--run", metavar="RUN", help="Draw the tree as this run stored it, with each branch's share.")
@click.option("-w", "--wumpus", "wumpuses", multiple=True, metavar="NAME", help="With --run: only against this Wumpus.")
@click.option(
    "-H",
    "--hunter",
    "hunters",
    multiple=True,
    metavar="NAME",
    help="With --run: only against this hunter. Without ENTRY: the hunter to draw.",
)
@click.option("--grid", "grids", multiple=True, type=int, metavar="N", help="The grid, for --run or --at.")
@click.option("--map", "maps", multiple=True, metavar="FILE", help="The map, for --run or --at. Alone: draw the map.")
@click.option("--teams", multiple=True, metavar="WvH", help="With --run: only these team sizes.")
@click.option("--at", metavar="CELLS", help='Mark the path taken with the Wumpus and the hunter at, say, "0,0 10,0".')
@click.option("--turn", type=int, metavar="T", help="With --at: the turn. [default: 1]")
@click.option("--state", metavar="NAME", help="With --at: the state before deciding. [default: the first]")
@click.option("--heading", metavar="north|south|east|west", help="With --at: the way it faces. [default: south]")
@click.option("--fog", type=int, metavar="R", help="With --at: the fog's radius. [default: the run's, or none]")
@_options.nodes
@click.option("--svg", type=OutputFile(".svg"), help="Write SVG instead; - is standard output.")
@click.option("--mermaid", type=OutputFile(".mmd"), help="Write Mermaid instead; - is standard output.")
def command(entry: str | None, svg: Path | None, mermaid: Path | None, **flags: Any) -> None:
    """Draw a tree: its shape, the branches that a run took, or its path for given positions. Or draw a map."""
    from arena.explain.show import Showing
    from arena.views.terminal.tree import print_drawings

    showing = Showing(entry, **flags)
    if not (svg or mermaid) and (boards := showing.lone_maps()):
        from arena.views.terminal.board import print_maps

        print_maps(boards)
        return
    drawings = showing.drawings()
    if svg:
        from arena.views.pages.tree import standalone_svg

        write_output(svg, standalone_svg(drawings))
    if mermaid:
        from arena.views.mermaid import flowchart

        write_output(mermaid, flowchart(drawings))
    if not (svg or mermaid):
        print_drawings(drawings)
