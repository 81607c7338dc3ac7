"""The catalog of our rules, and choosing among them by code prefix or name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from pathlib import Path

from lintfront.config import Settings, suggestion
from lintfront.errors import LintfrontError
from lintfront.findings import Rule
from lintfront.linting import catalog
from lintfront.linting.selection import Selection
from lintfront.logcalls.loggers import causes
from lintfront.logcalls.rules import eager_message
from lintfront.migration.backlog.rules import NEEDLESS_EXCLUDE, PENDING_FILE
from lintfront.migration.gate import formatting
from lintfront.migration.gate.rules import IGNORED_AGAIN, PENDING_AGAIN

_MIGRATION_RULES = (
    PENDING_FILE,
    *PENDING_AGAIN,
    NEEDLESS_EXCLUDE,
    IGNORED_AGAIN,
    formatting.RULE,
    causes.RULE,
)
RULES = tuple(sorted((*catalog.RULES, *_MIGRATION_RULES), key=lambda rule: rule.code))

NEEDLESS = NEEDLESS_EXCLUDE.code
NEED_A_REVISION = (*PENDING_AGAIN, IGNORED_AGAIN)

_HINTS_UNLESS_SELECTED = "LF4"
# LF201 is silent until `preferred-imports` is set.
_DEFAULT = ("LF0", "LF201", _HINTS_UNLESS_SELECTED)
# These each appear in one place that the user has asked for, so only `ignore` turns them off.
_ALWAYS = "LF3"


def find_rule(code_or_name: str) -> Rule | None:
    return next((rule for rule in RULES if code_or_name.upper() in (rule.code, rule.name.upper())), None)


def summary(rule: Rule) -> str:
    return " ".join(rule.documentation.partition("\n\n")[0].split())


def is_our_selector(selector: str) -> bool:
    """Anything else on the command line is left for ruff to judge."""
    return bool(re.fullmatch(r"LF\d*", selector, re.IGNORECASE)) or find_rule(selector) is not None


def require_known(selectors: Iterable[str]) -> None:
    for selector in selectors:
        if not any(_specificity([selector], rule) for rule in RULES):
            known = [word for rule in RULES for word in (rule.code, rule.name)]
            raise LintfrontError(f"unknown rule `{selector}`.{suggestion(selector, known)}")


def select_rules(
    settings: Settings,
    select: Sequence[str] | None = None,
    extend: Sequence[str] = (),
    ignore: Sequence[str] = (),
    root: Path = Path(),
) -> Selection:
    """As in ruff, the more specific selector wins, and the command line overrules the settings."""
    configured = [*(_DEFAULT if settings.select is None else settings.select), _ALWAYS] if select is None else []
    added = [*(select or ()), *extend]

    def is_on(rule: Rule) -> bool:
        if _specificity([*added, *ignore], rule):
            return _specificity(added, rule) > _specificity(ignore, rule)
        return _specificity(configured, rule) > _specificity(settings.ignore, rule)

    written = added if select is not None else [*(settings.select or ()), *added]

    def is_asked_for(rule: Rule) -> bool:
        # The migration's rules run ruff, which a plain `LF` promises not to.
        return _specificity(written, rule) >= (len(_ALWAYS) if rule in _MIGRATION_RULES else 1)

    codes = frozenset(rule.code for rule in RULES if is_on(rule))
    asked_for = codes.intersection(rule.code for rule in RULES if is_asked_for(rule))
    ruff_added, ruff_ignored = (tuple(filterfalse(is_our_selector, each)) for each in (added, ignore))
    return Selection(
        codes=codes,
        follows_ruff=select is None and not _specificity([*settings.ignore, *ignore], eager_message.RULE),
        ruff_select=None if select is None else ruff_added,
        ruff_extend_select=ruff_added if select is None else (),
        ruff_ignore=ruff_ignored,
        asked_for=asked_for,
        hints=frozenset(code for code in codes - asked_for if code.startswith(_HINTS_UNLESS_SELECTED)),
        per_file_ignores={
            pattern: frozenset(rule.code for rule in RULES if _specificity(selectors, rule))
            for pattern, selectors in settings.per_file_ignores.items()
        },
        root=root,
    )


def _specificity(selectors: Iterable[str], rule: Rule) -> int:
    """Of the closest selector that names the rule, or 0."""

    def of(selector: str) -> int:
        if selector == rule.name:
            return len(rule.code)
        if selector == "ALL":
            return 1
        return len(selector) if selector.startswith("LF") and rule.code.startswith(selector) else 0

    return max(map(of, selectors), default=0)
