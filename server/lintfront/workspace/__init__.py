"""The one door for the language server and the command line: the findings, fixes and status of a file."""

from lintfront.ci.precommit import PRE_COMMIT_CONFIG
from lintfront.ci.states import State
from lintfront.config import Pending
from lintfront.index.stamps import Stamps
from lintfront.linting.results import Checked, is_deprecated, is_ours, is_unused_code, merge
from lintfront.semantics.source.limits import guard_parsers
from lintfront.tools.process import Cancellation, Cancelled, cancellable, kill_children
from lintfront.workspace.preferences import Preferences
from lintfront.workspace.project import FileStatus
from lintfront.workspace.projects import CONFIG_NAMES
from lintfront.workspace.workspace import Workspace

__all__ = [
    "CONFIG_NAMES",
    "PRE_COMMIT_CONFIG",
    "Cancellation",
    "Cancelled",
    "Checked",
    "FileStatus",
    "Pending",
    "Preferences",
    "Stamps",
    "State",
    "Workspace",
    "cancellable",
    "guard_parsers",
    "is_deprecated",
    "is_ours",
    "is_unused_code",
    "kill_children",
    "merge",
]
