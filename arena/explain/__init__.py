"""Works out what the views show: replays, paths through trees, example games and exact values."""
