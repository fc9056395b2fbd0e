import pytest

from arena.explain import findings


@pytest.fixture
def unsolved(monkeypatch):
    """Spares a test the solver's start."""
    monkeypatch.setattr(findings, "exact_for_run", lambda *_: None)
