import click


@click.command()
def command() -> None:
    """Ask the standard tree for one action."""
    from arena import Character, WorldState, WumpusDT

    state = WorldState()
    state.add_character(Character("Wumpus", 0, 0))
    state.add_character(Character("Player", 10, 0))
    click.echo(WumpusDT(state).get_action())
