"""Any game of a run, played again from what `run.json` holds."""

from arena.entries.blueprint import examine
from arena.errors import InputError
from arena.game.matchup import Contender
from arena.game.rules import RULES_VERSION
from arena.runner.chunk import Chunk, Played, play_chunk
from arena.runner.lineup import make_matchup
from arena.store.folder import RunFolder
from arena.store.manifest import MatchupKey
from arena.store.tables import turns_rows


def runs_code(run: RunFolder, key: MatchupKey) -> bool:
    """Whether replaying this matchup would run Python that was stored with the run."""
    return any(tree.runs_code for _, tree in run.manifest.trees(key))


def replay_game(run: RunFolder, key: MatchupKey, game: int) -> Played:
    """The game's results, and its rows of the `turns` table. This runs stored code if `runs_code`."""
    manifest, settings = run.manifest, run.manifest.settings
    if not 0 <= game < settings.games:
        raise InputError(f"the run has no game {game}; its games are 0 to {settings.games - 1:,}")
    if manifest.rules_version != RULES_VERSION:
        raise InputError(f"the run has rules version {manifest.rules_version}, and this release plays {RULES_VERSION}")
    sides: dict[str, tuple[Contender, ...]] = {"wumpus": (), "hunter": ()}
    for role, tree in manifest.trees(key):
        source = tree.source()
        sides[role] += (Contender(source, examine(source, role, fog=settings.fog is not None)),)
    matchup = make_matchup(sides["wumpus"], sides["hunter"], key, settings)
    results, moves = play_chunk(Chunk(matchup, range(game, game + 1), record=True, compiled=False))
    return Played(results, turns_rows(key, moves))
