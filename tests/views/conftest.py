import pytest

from arena.explain import report


@pytest.fixture
def unsolved(monkeypatch):
    """Spares a test the solver's start."""
    monkeypatch.setattr(report, "exact_for_run", lambda *_: None)
