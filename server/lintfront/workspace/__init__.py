"""The one door for the language server and the command line: the findings, fixes and status of a file."""

from lintfront.checking.noqa import noqa
from lintfront.checking.results import Checked, is_deprecated, is_ours, is_unused_code, merge
from lintfront.config import Pending
from lintfront.migration.states import State
from lintfront.tools.process import Cancellation, Cancelled, kill_children
from lintfront.workspace.preferences import Preferences
from lintfront.workspace.project import FileStatus
from lintfront.workspace.projects import CONFIG_NAMES
from lintfront.workspace.workspace import Workspace

__all__ = [
    "CONFIG_NAMES",
    "Cancellation",
    "Cancelled",
    "Checked",
    "FileStatus",
    "Pending",
    "Preferences",
    "State",
    "Workspace",
    "is_deprecated",
    "is_ours",
    "is_unused_code",
    "kill_children",
    "merge",
    "noqa",
]
