"""The files in which a project's commands are written."""

from __future__ import annotations

from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.hooks import hook_config as hook_config
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles


def scripts(codebase: Codebase, files: ConfigFiles) -> set[Source]:
    return {each.site.source for each in codebase.decider.under(files).invocations()}
