from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from lintfront.errors import LintfrontError
from lintfront.index.once import Once


@pytest.mark.parametrize("first_fails", [False, True])
def test_a_second_thread_fills_only_what_the_first_has_not(first_fails):
    cache, asked, first_began, second_began = Once(), [], Event(), Event()

    def first(keys):
        first_began.set()
        assert second_began.wait(30)
        if first_fails:
            raise LintfrontError("git failed")
        return dict.fromkeys(keys, "first")

    def second(keys):
        asked.append(keys)
        second_began.set()
        return dict.fromkeys(keys, "second")

    with ThreadPoolExecutor() as pool:
        started = pool.submit(cache.get_many, "ab", first)
        assert first_began.wait(30)
        answer = cache.get_many("bc", second)
    assert bool(started.exception()) == first_fails
    assert asked == ([["c"], ["b"]] if first_fails else [["c"]])
    assert answer == {"b": "second" if first_fails else "first", "c": "second"}
