from arena.settings.manifest import OK, UNFINISHED

__all__ = ["OK", "UNFINISHED"]
