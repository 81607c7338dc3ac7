"""The manual says what the product does. To bring the rules page up to date, run `python -m tests.test_manual`."""

import re
import shutil
from pathlib import Path

import pytest

from lintfront.workspace.rules import RULES, summary
from tests.marked import WITH_HINTS, findings, program
from tests.projects import Project

ROOT = Path(__file__).parent.parent
RULES_PAGE = ROOT / "docs" / "rules.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE_VALUES = "logger, name, amount, depot, error = log, 'nail', 1, 'west', OSError()\n"


def rules_page():
    index = [f"| [{rule.code}](#{rule.code.lower()}) | {rule.name} | {summary(rule)} |" for rule in RULES]
    sections = []
    for rule in RULES:
        others = [*(f"`{code}`" for code in rule.ruff_codes), *(f"`{name}`" for name in rule.pylint_names)]
        equivalents = f"\n\nEquivalent in ruff or pylint: {', '.join(others)}." if others else ""
        sections.append(f"## {rule.code}\n\n**{rule.name}**: {rule.documentation.strip()}{equivalents}")
    head = (
        "<!-- Generated from the rules' code by `python -m tests.test_manual`. -->\n\n# Rules\n\n"
        "`lintfront rule CODE` prints the same text. [Settings](settings.md) says which rules are on, and\n"
        "[Logging calls](logging.md) how to silence a finding.\n\n"
        "A logging finding is an `error` if the call is sure to raise or to lose its record, once its level is on.\n"
        "It is a `warning` if the line is only wrong, or if the failure depends on the data, on one branch of the\n"
        "message, on an annotation, or on a logger that isn't resolved. Either fails `check`.\n\n"
        "| Code | Name | Finds |\n|---|---|---|"
    )
    return "\n\n".join(["\n".join([head, *index]), *sections]) + "\n"


def test_the_rules_page_is_current():
    assert RULES_PAGE.read_text(encoding="utf-8") == rules_page()


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule.code < "LF2"], ids=lambda rule: rule.code)
def test_the_example_of_a_logging_rule_shows_that_rule(tmp_path, rule):
    before, after = (
        re.search(rf"^(.*)  # {when}$", rule.documentation, re.MULTILINE)[1] for when in ("before", "after")
    )
    setting = program("loguru" if "from loguru import" in rule.documentation else "stdlib", EXAMPLE_VALUES)
    assert [finding.code for finding in findings(tmp_path, setting + before, {rule.code})] == [rule.code]
    assert findings(tmp_path, setting + after, WITH_HINTS | {rule.code}) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'\]\((?!https?:)([^)#]*)(?:#[^)]*)?\)|src="([^"]+)"', page.read_text(encoding="utf-8"))
    assert [link for link in map("".join, links) if not (page.parent / link).exists()] == []


def test_the_readme_shows_what_the_example_prints(tmp_path):
    shutil.copytree(ROOT / "docs" / "example", tmp_path / "docs" / "example")
    printed = Project(tmp_path).run("check", "--output-format=concise", "docs/example").stdout
    assert printed.count("LF00") == 3
    assert printed in (ROOT / "README.md").read_text(encoding="utf-8")


if __name__ == "__main__":
    RULES_PAGE.write_text(rules_page(), encoding="utf-8")
