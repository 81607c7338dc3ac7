"""The rules that are checked on Python source."""

from lintfront.linting import preferred_import
from lintfront.logcalls import rulebook

RULES = (*rulebook.RULES, preferred_import.RULE)
