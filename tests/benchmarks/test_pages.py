"""What the report costs, beside its run."""

from tests.benchmarks.measure import run_arena


def test_a_report_does_not_dominate_the_default_tournament(side_by_side, record, scaled):
    def seconds(*flags):
        return run_arena("tournament", "default", "--games", scaled(10_000), *flags).seconds

    seconds("--report")  # it compiles
    ratio = side_by_side(lambda: seconds("--report"), seconds)
    record("The default tournament with --report", ratio, at_most=2, of="without")
