"""What a run is asked to do, from keywords, flags and config files."""
