import pytest

from lintfront.errors import LintfrontError
from tests.marked import LAZY, findings, fixed, program

PAST_THE_LIMITS = {
    "longer than": "#" * 5_000_001,
    "indented more than": "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + "pass\n",
    "levels deep": "".join("\t" * (depth // 8) + " " * (depth % 8) + "if x:\n" for depth in range(600)),
    "than 200 levels": "".join(" " * depth + "if (x,\n0):\n" for depth in range(600)),
    "nests or chains": "log.info(" + "(" * 3_000 + "1" + ")" * 3_000 + ")",
    "2,500 expressions": "log.info('a'" + " + x" * 50_000 + ")",
}


@pytest.mark.parametrize("reason", PAST_THE_LIMITS)
def test_a_file_past_a_limit_is_refused(tmp_path, reason):
    with pytest.raises(LintfrontError, match=reason):
        findings(tmp_path, program("stdlib", PAST_THE_LIMITS[reason]))


@pytest.mark.parametrize("value", ["(" * 2_000 + "x" + ")" * 2_000, "x" + " + x" * 2_000, "x" + ".y()" * 1_000])
def test_a_call_just_within_the_limits_is_checked_and_fixed(tmp_path, value):
    text = program("stdlib", f"log.info('%d', {value}, flush=True)")
    assert fixed(tmp_path, text) == text.replace(", flush=True", "")


def test_a_long_concatenation_is_rewritten(tmp_path):
    text = program("stdlib", "log.info('a'" + " + x" * 300 + ")")
    assert fixed(tmp_path, text, LAZY) == program("stdlib", f"log.info('a{'%s' * 300}'{', x' * 300})")
