"""A run's folder: what was asked (`run.json`), and what was played (blocks of games, as Parquet)."""
