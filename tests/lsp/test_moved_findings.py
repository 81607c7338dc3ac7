import pytest

from lintfront.findings import Applicability, Finding, Fix
from lintfront.lsp.calm import moved_findings
from lintfront.text import Span


def unmarked(marked):
    """The text without its « and », and the span between them."""
    span = Span(marked.index("«"), marked.index("»") - 1) if "«" in marked else None
    return marked.replace("«", "").replace("»", ""), span


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import «os»\nx = 1\n", "import «os»\nx = 12\n"),
        ("import «os»\n", "\nimport «os»\n"),
        ("«import os»\n", "import re\n«import os»\n"),
        ("a\nb\nimport «os»\n", "import «os»\n"),
        ("f(«x»)\n", "f(1, «x»)\n"),
        ("f(«x»)\n", "f(«x», 1)"),
        ("«[a, b]»\n", "«[a, c, b]»\n"),
        ("a = 1\nimport «os»\nb = 2\n", "aa = 1\nimport «os»\nb = 22\n"),
        ("a\r\n«b»\r\n", "a\r\n\r\n«b»\r\n"),
        ("import «os»\nimport re\n", "import re\n"),
        ("x = 1\nimport «os»\n", ""),
    ],
)
def test_a_finding_follows_its_code_or_goes_with_it(before, after):
    (old, span), (new, expected) = unmarked(before), unmarked(after)
    moved = moved_findings([Finding("F401", "unused-import", "", span)], old, new)
    assert [finding.span for finding in moved] == ([expected] if expected else [])


def test_fixes_for_the_old_text_are_dropped():
    fixable = Finding("F401", "unused-import", "", Span(0, 1), fixes=(Fix.of("Remove", Applicability.SAFE, []),))
    assert moved_findings([fixable], "a\n", "a\nb\n")[0].fixes == ()
