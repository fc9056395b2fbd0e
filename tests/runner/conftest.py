import pytest

from arena.runner.schedule import Job


@pytest.fixture
def games_played(monkeypatch):
    """The games that are played to be kept, by Wumpus. Those replayed as a check are left out."""
    played, play = {}, Job.play

    def spy(job, *arguments):
        if job.block:
            games = played.setdefault(job.key.wumpus, [])
            games += job.chunk.games
            games.sort()
        return play(job, *arguments)

    monkeypatch.setattr(Job, "play", spy)
    return played
