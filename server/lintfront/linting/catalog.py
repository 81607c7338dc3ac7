"""The rules that are checked on Python source."""

from lintfront.linting import preferred_import
from lintfront.logcalls import checker

RULES = (*checker.RULES, preferred_import.RULE)
