"""Our verdict on generated calls, held against what the real libraries do with them."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lintfront.logcalls.formats import Style, parse
from tests.marked import findings, fixed, logged, program

PERCENT_PARTS = "a %s %s %r %d %d %5.2f %x %c %% % %(k)s %(n)d %( %*d %.*f %ld %lld %b %-3s %5% é".split()
BRACE_PARTS = "a {} {} {0} {1} {k} {n:d} {:d} {:.1f} {!r} {!x} {:>{}} {{ }} { } {k.real} {:s} {0[} é".split()
VALUES = st.lists(st.sampled_from(["1", "2.5", "'x'", "'xy'", "None", "True", "(1, 2)", "[]", "b'x'"]), max_size=3)
DICTS = st.sampled_from(["{}", "{'k': 1}", "{'k': 1, 'n': 'x'}", "{'k': 'x', 'n': 2}"]).map(lambda text: [text])


def messages(parts):
    return st.lists(st.sampled_from(parts), max_size=4).map(lambda chosen: repr("_".join(chosen)))


def fails(text):
    try:
        logged(text)
    except (TypeError, ValueError, LookupError, AttributeError):
        return True
    return False


def assert_fix_runs(root, text):
    repaired = fixed(root, text)
    assert findings(root, repaired) or not fails(repaired)


@pytest.mark.parametrize("dialect", ["stdlib", "structlog"])
@settings(max_examples=250)
@given(message=messages(PERCENT_PARTS), values=VALUES.filter(bool) | DICTS)
def test_percent_calls(tmp_path, dialect, message, values):
    text = program(dialect, f"log.info({message}, {', '.join(values)})")
    found = findings(tmp_path, text)
    drops_dict = values[0].startswith("{'") and not parse(message, Style.PERCENT).placeholders
    assert bool(found) == (fails(text) or drops_dict)
    assert any(finding.is_error for finding in found) == fails(text)
    assert_fix_runs(tmp_path, text)


@settings(max_examples=250)
@given(message=messages(BRACE_PARTS), values=VALUES, keywords=st.sampled_from(["k=1", "k=1, n='x'", "k=2, n=3"]))
def test_loguru_calls(tmp_path, message, values, keywords):
    text = program("loguru", f"log.info({', '.join([message, *values, keywords])})")
    found = findings(tmp_path, text)
    codes, is_error = [finding.code for finding in found], any(finding.is_error for finding in found)
    if not fails(text):
        assert not is_error
        # loguru drops a spare value without a word.
        assert codes in ([], ["LF002"])
    # A spec that is built at run time isn't checked.
    if "{:>{}}" not in message:
        assert is_error or not fails(text)
        assert_fix_runs(tmp_path, text)


class Anything:
    """A value that suits every placeholder, so that only the grammar can fail."""

    def __format__(self, spec):
        return ""

    def __index__(self):
        return 1

    def __getattr__(self, name):
        return self

    def __getitem__(self, key):
        return self


@settings(max_examples=1000)
@given(st.text("%%%sd(k)-0.*lh5 #é", max_size=8))
def test_the_percent_grammar(text):
    parsed = parse(text, Style.PERCENT)
    if parsed.named and parsed.positional:
        return
    try:
        text % (
            Anything()
            if parsed.named or ("%(" in text.replace("%%", "") and not parsed.positional)
            else (1,) * parsed.value_count
        )
    except (TypeError, ValueError):
        assert parsed.error
    else:
        assert not parsed.error


@settings(max_examples=1000)
@given(st.text("{{{}}}0k.[]!r:é ", max_size=9))
@example("{:{:{}}}")
@example("{0[}]}")
def test_the_brace_grammar(text):
    parsed = parse(text, Style.BRACE)
    # A converted value is a plain string, which has opinions on its spec.
    if any(field.conversion and field.spec for field in parsed.placeholders):
        return
    try:
        text.format(*[Anything()] * parsed.value_count, **{str(field.key): Anything() for field in parsed.named})
    except (LookupError, ValueError):
        assert parsed.error
    else:
        assert not parsed.error
