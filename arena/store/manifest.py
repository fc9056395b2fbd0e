from arena.game.matchup import MatchupKey
from arena.settings.manifest import OK, Manifest, StoredEntry, StoredTree

__all__ = ["OK", "Manifest", "MatchupKey", "StoredEntry", "StoredTree"]
