"""Replaying a migration, to see what was edited by hand."""

from lintfront.ci.plan import version_warnings
from lintfront.migration.audit import replay_since

__all__ = ["replay_since", "version_warnings"]
