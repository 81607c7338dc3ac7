"""The one door for the language server and the command line: the findings, fixes and status of a file."""

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.ci.states import State
from lintfront.config import Pending
from lintfront.fixing.choosing import automatic_fix, breaks_syntax
from lintfront.fixing.saving import save
from lintfront.fixing.silencing import silencing_fix
from lintfront.index.disk import Stamp
from lintfront.linting.results import DEPRECATION_RULES, UNUSED_CODE_RULES, Checked, is_ours, merge, unchecked
from lintfront.linting.suppression import suppressed_at
from lintfront.logcalls.explain import ExplainedCall
from lintfront.logcalls.loggers.causes import LoggerSetting
from lintfront.semantics.source.limits import guard_parsers
from lintfront.tools.process import Cancellation, Cancelled, cancellable, dismiss_waiting, kill_children
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.tools.ruff_finder import install
from lintfront.workspace.file import File
from lintfront.workspace.project import Preferences
from lintfront.workspace.workspace import CONFIG_NAMES, Workspace
