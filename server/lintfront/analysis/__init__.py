"""Our own checks on a project's Python source, with the I/O and the caching that they need."""

from lintfront.analysis.catalog import RULES
from lintfront.analysis.engine import Analysis, Report

__all__ = ["RULES", "Analysis", "Report"]
