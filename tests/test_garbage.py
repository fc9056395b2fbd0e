import gc

from arena.garbage import seldom_collecting


def test_calls_that_overlap_leave_the_collector_as_it_was():
    usual = gc.get_threshold()
    gc.set_threshold(123)
    try:
        first, second = seldom_collecting(), seldom_collecting()
        first.__enter__()
        second.__enter__()
        assert gc.get_threshold()[0] > 123
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        assert gc.get_threshold()[0] == 123
    finally:
        gc.set_threshold(*usual)
