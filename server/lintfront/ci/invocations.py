"""The readers' commands, for those who edit them."""

from lintfront.ci.readers.commands import Command as Invocation
from lintfront.ci.readers.commands import Enforcement, Requirement

__all__ = ["Enforcement", "Invocation", "Requirement"]
