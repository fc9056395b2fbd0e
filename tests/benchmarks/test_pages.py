"""What the pages cost: the report beside its run, and a page for each entry beside the size of the class."""

from tests.benchmarks.measure import run_arena
from tests.benchmarks.test_contests import handed_in


def test_a_report_does_not_dominate_the_default_tournament(side_by_side, record, scaled):
    def seconds(*flags):
        return run_arena("tournament", "default", "--games", scaled(10_000), *flags).seconds

    seconds("--report")  # it compiles
    ratio = side_by_side(lambda: seconds("--report"), seconds)
    record("The default tournament with --report", ratio, at_most=2, of="without")


def test_a_page_for_each_entry_is_linear_in_the_class(benchmark, record, scaled):
    def usage(students):
        out = f"run_{students}"
        run_arena("tournament", "-w", "standard", "-w", handed_in(students), "--games", 100, "--out", out)
        run_arena("report", out)  # it compiles
        return run_arena("report", out, "--each")

    small, large = benchmark.pedantic(lambda: (usage(scaled(30)), usage(scaled(300))))
    note = f"{small.seconds:.1f} s and {large.seconds:.1f} s"
    record("report --each, 300 entries: time", large.seconds / small.seconds, at_most=10, of="30 entries", note=note)
    record("report --each, 300 entries: memory", large.peak_bytes / small.peak_bytes, at_most=2, of="30 entries")
