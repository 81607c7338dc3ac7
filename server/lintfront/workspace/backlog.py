"""How far a project's migration is."""

from lintfront.ci.states import LISTS_OF_EXCLUDED, Decision, brief, describe
from lintfront.migration.progress import Batch, Progress, Share, Waiting, measure
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_arguments import Job

__all__ = [
    "LISTS_OF_EXCLUDED",
    "Batch",
    "Decision",
    "Job",
    "Progress",
    "Ruff",
    "Share",
    "Waiting",
    "brief",
    "describe",
    "measure",
]
