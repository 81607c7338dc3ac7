"""Taking migrated files off the old tools, which would otherwise fight ruff over them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import outline
from lintfront.config_editing.regex import alternatives
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.excludes.permanent import is_backlog
from lintfront.migration.ignores.declared import config_of, selects
from lintfront.migration.old_tools.catalog import BLACK, YAPF, OldTool
from lintfront.migration.old_tools.hooks import AnyHook, all_hooks, withholding
from lintfront.migration.old_tools.uses import Use, hook_config, hooked_uses, scripted_uses
from lintfront.migration.ruff_settings import enabled_rules
from lintfront.tools.config_files import Key
from lintfront.tools.documents import read_document
from lintfront.tools.ruff_arguments import Job


def hand_over(codebase: Codebase, edits: ConfigEdits, plans: Mapping[Path, RuffPlan]) -> None:
    """The plans say what ruff will do to each file of the batch."""
    uses = [*hooked_uses(codebase, edits.decider.files), *scripted_uses(codebase, edits.decider.files)]
    replaced = {tool: _replaced(tool, edits, plans) for tool in dict.fromkeys(use.tool for use in uses)}
    for use in uses:
        if use.hook:
            sharers = [other.hook.key for other in uses if other.hook and replaced[other.tool] >= replaced[use.tool]]
            _exclude_from_hook(codebase, edits, use, replaced[use.tool], sharers)
        elif paths := {path for path in replaced[use.tool] if use.checks(path)}:
            edits.manual.append(_instruction(codebase, edits, use, paths))
    _name_idle_hooks(codebase, edits, replaced)


def _replaced(tool: OldTool, edits: ConfigEdits, plans: Mapping[Path, RuffPlan]) -> set[Path]:
    """The files on which ruff does the tool's work."""
    paths = {path for path, plan in plans.items() if (plan.lint if tool.job is Job.LINT else plan.format)}
    if tool.rules is None:
        return paths
    setups = {path: (plans[path].lint, config_of(edits.decider, path)) for path in paths}
    is_on = {
        setup: any(selects(tool.rules, code) for command in setup[0] for code in enabled_rules(command, path))
        for setup, path in {setup: path for path, setup in setups.items()}.items()
    }
    if not all(is_on.values()):
        edits.notes.append(f"{tool.name} keeps its files, since ruff's config doesn't select `{tool.rules}`.")
    return {path for path in paths if is_on[setups[path]]}


def _exclude_from_hook(
    codebase: Codebase, edits: ConfigEdits, use: Use, paths: Collection[Path], sharers: Collection[Key]
) -> None:
    config = hook_config(codebase, edits.decider.files)
    assert config and use.hook and use.place
    # An earlier edit may have moved the hook, or reached it through an alias.
    hook = AnyHook(read_document(config), use.hook.key)
    taken = {path for path in codebase.python_sources if hook.takes(path)}
    if not (added := {path for path in taken.intersection(paths) if use.takes(path)}):
        return
    with suppress(Uncertain):
        edits.record(withholding(hook, added, codebase.python_sources, sharers))
        return
    names = "|".join(alternatives(added, taken - added, config.path.parent))
    edits.manual.append(
        f"In {hook.entry.place.describe(codebase.root)}, keep {use.tool.name} off the migrated files: "
        f"its `exclude` also has to match ^({names})"
    )


def _instruction(codebase: Codebase, edits: ConfigEdits, use: Use, paths: Collection[Path]) -> str:
    assert use.place
    place, tool, root = use.place.describe(codebase.root), use.tool, codebase.root
    if not _has_files_left(codebase, edits, use):
        return f"Remove {tool.name} from {place}: ruff now has all of its files."
    others = {path for path in codebase.python_sources if use.checks(path)}.difference(paths)
    if tool is BLACK:
        names = f"^/({'|'.join(alternatives(paths, others, root))})"
    else:
        places = outline(paths, others, root)
        names = ",".join(codebase.name(each) + "/*" * (tool is YAPF and each not in paths) for each in places)
    cure = f"add {names} to its `{tool.exclude_option}`" if tool.exclude_option else f"stop giving it {names}"
    return f"{tool.name} runs in {place}, and would fight ruff over the migrated files: {cure}"


def _name_idle_hooks(codebase: Codebase, edits: ConfigEdits, replaced: Mapping[OldTool, set[Path]]) -> None:
    uses = [use for use in hooked_uses(codebase, edits.decider.files) if use.hook and replaced[use.tool]]
    idle = [use for use in uses if not _has_files_left(codebase, edits, use)]
    if names := [f"{use.tool.name} ({use.place.describe(codebase.root)})" for use in idle if use.place]:
        message = f"These hooks have no files left, and can go with their settings: {', '.join(names)}."
        # That hook of pre-commit's own fails for as long as they stay.
        hooks = (hook for use in idle if use.hook for hook in all_hooks(use.hook.source))
        is_required = any(hook.entry.pattern == "check-hooks-apply" for hook in hooks)
        (edits.manual if is_required else edits.notes).append(message)


def _has_files_left(codebase: Codebase, edits: ConfigEdits, use: Use) -> bool:
    # A hook at the top of the repository also serves the other projects in it.
    if any(use.checks(path) for path in codebase.python_sources if not path.is_relative_to(codebase.root)):
        return True
    taken = [path for path in codebase.files if use.checks(path)]
    return any(is_backlog(decision, use.tool.job) for decision in edits.decider.decide(taken).values())
