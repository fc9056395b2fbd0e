"""Contains users' Python: it runs in worker processes, within limits of time and memory."""
