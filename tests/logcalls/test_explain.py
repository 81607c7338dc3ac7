import pytest

from lintfront.text import Source, Span
from tests.marked import analysis_of, findings, program


@pytest.mark.parametrize(
    ("dialect", "arguments", "preview"),
    [
        ("stdlib", 'f"{a=} {b!r} {c:>8.2f}"', "a={a!r} {b!r} {c:>8.2f}"),
        ("stdlib", '"%r %.1f" % (a, b)', "{a!r} {b:.1f}"),
        ("stdlib", '"{0.name!r}".format(a)', "{a.name!r}"),
        ("stdlib", '"%s, %s and %r", a, *rest', "{a}, {rest[0]} and {rest[1]!r}"),
        ("stdlib", '"%s %s", *rest, a', "{…} {…}"),
        ("stdlib", '"%s %d%%", *rest', "{rest[0]} {rest[1]}%"),
        ("stdlib", '"%(k)s", rest', "{rest['k']}"),
        ("loguru", '"{k:>3}", **rest', "{rest['k']:>3}"),
    ],
)
def test_the_preview_shows_what_fills_each_placeholder(tmp_path, dialect, arguments, preview):
    text = program(dialect, f"log.info({arguments})")
    [call] = analysis_of(tmp_path).explain(Source(tmp_path / "main.py", text), Span(len(text) - 1, len(text)))
    assert call.preview == preview


@pytest.mark.parametrize(("dialect", "text"), [("stdlib", "%(key and so on"), ("loguru", '{"key": 1')])
def test_a_finding_quotes_only_the_start_of_a_bad_placeholder(tmp_path, dialect, text):
    [finding] = findings(tmp_path, program(dialect, f"log.info('{text}{' and on' * 30}}}', rest)"))
    assert len(finding.message.split("`")[1]) <= 32


def test_a_call_that_cannot_be_checked_says_why(tmp_path):
    text = program("stdlib", "def relay(text): log.info(text, 1)")
    [call] = analysis_of(tmp_path).explain(Source(tmp_path / "main.py", text), Span(len(text) - 1, len(text)))
    assert call.evidence.endswith("Checked only in part: its message isn't known (main.py:2)")
