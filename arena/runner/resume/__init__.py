"""Going on with a stored run: which one is meant, what has changed since, and what is left to play."""
