"""Plays a request: checks the entries, cuts the games into chunks, has them played, and stores the blocks."""
