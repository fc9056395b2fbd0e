"""What Python callers get as `arena.tournament`, `arena.load` and `arena.Run`."""
