"""Users' Python: loading it, resetting it between games, and carrying it to other processes."""
