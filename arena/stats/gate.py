"""Why a tournament that was played should fail a CI job."""

from collections.abc import Iterator, Sequence

from arena.settings.expectations import Expectation
from arena.stats.reports import Reports
from arena.stats.wording import figures, setting_name

MOST_LISTED = 10


def objections(reports: Reports, expected: Sequence[Expectation]) -> list[str]:
    """With expectations, any failed entry is one, since a gate must never pass for want of evidence."""
    summary = reports.summary
    found = ["every game ended in an error"] if (summary["errors"] == summary["games"]).all() else []
    if expected:
        found += (f"{failure.entry}: {failure.reason}" for failure in reports.failures)
        found += (reason for expectation in expected for reason in _unmet(reports, expectation))
    return found if len(found) <= MOST_LISTED else [*found[:MOST_LISTED], f"and {len(found) - MOST_LISTED:,} more"]


def _unmet(reports: Reports, expected: Expectation) -> Iterator[str]:
    columns = [expected.figure + suffix for suffix in ("", "_low", "_high")]
    for key, (value, low, high) in zip(reports.tally.keys, reports.summary[columns].to_numpy(), strict=True):
        if low < expected.low or high > expected.high:
            shown = "{} (95% interval {} to {})".format(*figures(value, low, high, decimals=2))
            advice = "; more games would narrow the interval" if expected.low < value < expected.high else ""
            matchup = f"{key.wumpus} against {setting_name(*key[1:])}"
            yield f"{matchup}: {expected.figure} is {shown}, which is not inside {expected.range}{advice}"
