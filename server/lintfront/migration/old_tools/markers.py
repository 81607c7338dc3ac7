"""Comments that other tools of the project read, which have to go on meaning what they did."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lintfront.ci.precommit import HookConfig
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.hooks import hook_config
from lintfront.semantics.source.directives import in_comment
from lintfront.semantics.source.lexing import STRING
from lintfront.text import Source

_QUOTED_COMMENT = re.compile(r"""["'](# ?[A-Za-z][\w :-]{3,}?)["']""")


def sought_comments(codebase: Codebase) -> set[str]:
    """Those that stand as a string in a local hook or its script."""
    config = hook_config(codebase, codebase.decider.files)
    texts = []
    for hook in HookConfig(config).hooks() if config else ():
        texts.append(str(hook.table.get("entry")))
        with suppress(LintfrontError):
            scripts = codebase.all_files.intersection(hook.folder / word for word in hook.words)
            texts += [codebase.read(script).text for script in scripts]
    return {comment for text in texts for comment in _QUOTED_COMMENT.findall(text) if not in_comment(comment)}


def silenced_in_strings(source: Source, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Flake8 takes a `# noqa` inside a string of several lines. Ruff wants it after the string."""
    if not any(each.noqa_row not in (None, source.position(each.span.start).row) for each in findings):
        return
    spans = (found.span() for found in re.finditer(rf"{STRING}|#.*?$", source.code, re.DOTALL | re.MULTILINE))
    rows = {span: [source.position(offset).row for offset in span] for span in spans}
    strings = {last: source.code[slice(*span)] for span, (first, last) in rows.items() if first < last}
    for finding in findings:
        lines = strings.get(finding.noqa_row or 0, "").splitlines()
        found = (each for line in lines for each in in_comment(line.rstrip("'\"")) if each.is_noqa)
        if any(finding.code.startswith(each.names or "") for each in found):
            yield finding
