"""Comments that a project's own hooks search for, such as `#allow-print`, which must stay as and where they are."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.hooks import all_hooks
from lintfront.migration.old_tools.uses import hook_config
from lintfront.semantics import search
from lintfront.semantics.parsing import Module
from lintfront.text import Edit, Source, Span

_QUOTED_COMMENT = re.compile(r"""["'](# ?[A-Za-z][\w :-]{3,}?)["']""")
_PRAGMA = re.compile(r"#\s*(?:noqa|type:|fmt:|pylint:|ruff:|pyright:)")


def sought_comments(codebase: Codebase) -> set[str]:
    """Those that stand as a string in a local hook, or in the script that it runs."""
    config = hook_config(codebase, codebase.decider.files)
    texts = []
    for hook in all_hooks(config) if config else ():
        if hook.is_local:
            texts.append(entry := str(hook.get("entry")))
            scripts = codebase.all_files.intersection(hook.source.path.parent / word for word in entry.split())
            with suppress(LintfrontError):
                texts += [codebase.read(script).text for script in scripts]
    return {comment for text in texts for comment in _QUOTED_COMMENT.findall(text) if not _PRAGMA.match(comment)}


def pinned(source: Source, plan: RuffPlan, sought: Collection[str]) -> Source:
    """With `# fmt: skip` before each such comment whose line the formatter would change."""
    found = (match for each in sought for match in re.finditer(re.escape(each), source.text))
    lines = {source.line_span(source.position(match.start()).row) for match in found}
    if not lines or not plan.format:
        return source
    formatted, module = plan.format[-1].format(source).text, Module(source)
    return source.edited(
        Edit.insert(comment.start, "# fmt: skip ")
        for line in lines
        if source[line].strip() not in formatted
        for comment in search.comments(module, line)
        if any(each in source[comment] for each in sought) and "fmt:" not in source[comment]
        if source[Span(line.start, comment.start)].strip()
    )
