"""Taking migrated files off the old tools, which would otherwise fight ruff over them."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.ci.readers.commands import FILES
from lintfront.ci.sites import Site
from lintfront.config_editing import ini, toml
from lintfront.config_editing.layout import Uncertain, with_lines
from lintfront.config_editing.patterns import outline
from lintfront.config_editing.regex import alternatives
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.excludes.permanent import backlog_blockers
from lintfront.migration.old_tools.catalog import BLACK, FLAKE8, ISORT, YAPF
from lintfront.migration.old_tools.hooks import AnyHook, hook_config, withholding
from lintfront.migration.old_tools.inventory import Use, all_uses
from lintfront.migration.old_tools.replacement import Replacement
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import Key, look_up, parse_toml
from lintfront.tools.documents import read_document
from lintfront.tools.ruff_arguments import Job

_NEW_CONFIGS = {FLAKE8: (".flake8", "flake8")}


def hand_over(codebase: Codebase, edits: ConfigEdits, plans: Mapping[Path, RuffPlan]) -> None:
    """The plans say what ruff will do to each file of the batch."""
    every, replacement, replaced = all_uses(codebase, edits.decider), Replacement(edits.decider, plans), {}
    uses = [use for use in every if not use.checked.isdisjoint(plans)]
    for tool in dict.fromkeys(use.tool for use in uses):
        reason = replacement.why_it_stays(tool, [use for use in every if use.tool is tool])
        replaced[tool] = set() if reason else replacement.files(tool)
        edits.notes += [f"{tool.name} keeps its files, since {reason}."] if reason else []
    for use in uses:
        if use.is_hook and use.invocation and use.paths == [FILES]:
            sharers = [x.invocation.site.key for x in uses if x.invocation and replaced[x.tool] >= replaced[use.tool]]
            _exclude_from_hook(edits, use, use.invocation.site, replaced[use.tool], sharers)
        elif use.tool.exclude_option or use.tool.job is Job.FORMAT or use.tool.rules == "I":
            _exclude_in_config(edits, use, replaced[use.tool])
    if any(replaced.values()) and not any(map(backlog_blockers, edits.decider.decide(codebase.files).values())):
        config = hook_config(codebase, edits.decider.files)
        # Yapf fails without files, and so does that hook of pre-commit's own.
        is_urgent = any(use.tool is YAPF and not use.is_hook for use in uses) or (
            config and "check-hooks-apply" in config.text
        )
        message = "Nothing is pending: `lintfront migrate --finish` removes the tools that ruff has replaced."
        (edits.manual if is_urgent else edits.notes).append(message)


def _exclude_from_hook(edits: ConfigEdits, use: Use, site: Site, paths: Set[Path], sharers: Collection[Key]) -> None:
    # An earlier edit may have moved the hook, or reached it through an alias.
    hook, sources = AnyHook(read_document(edits.current(site.source)), site.key), use.codebase.python_sources
    taken = set(filter(hook.takes, sources))
    if not (added := taken & paths & use.taken):
        return
    with suppress(Uncertain):
        edits.record(withholding(hook, added, sources, sharers))
        return
    names = "|".join(alternatives(added, taken - added, site.path.parent))
    edits.manual.append(
        f"In {use.place}, keep {use.tool.name} off the migrated files: its `exclude` also has to match ^({names})"
    )


def _exclude_in_config(edits: ConfigEdits, use: Use, paths: Set[Path]) -> None:
    """That holds for all of the tool's commands, unless one overrides it."""
    use = replace(use, files=edits.decider.files)
    if not (added := use.checked & paths):
        return
    # Other commands may give it more files than this one does.
    others = {path for path in use.codebase.python_sources - paths if not use.excludes(path)}
    with suppress(Uncertain, ValueError):
        edited = _excluding(use, added, others)
        if replace(use, files=edits.trying(edited).files).checked == use.checked - added:
            edits.record(edited)
            return
    names = ", ".join(map(use.codebase.name, outline(added, others, use.cwd)))
    cure = f"add {names} to its `{use.tool.exclude_option}`" if use.tool.exclude_option else f"stop giving it {names}"
    edits.manual.append(f"{use.tool.name} runs in {use.place}, and would fight ruff over the migrated files: {cure}")


def _excluding(use: Use, added: Set[Path], others: Set[Path]) -> Source:
    option, home = use.tool.exclude_option, use.home
    if option is None:
        raise Uncertain
    if use.tool is BLACK:
        old = use.options.text(option) or ""
        return _with_option(use, option, old + "|" * bool(old) + f"^/({'|'.join(alternatives(added, others, home))})")
    # A list is split at spaces and commas. Flake8 would look for a name without a slash in every folder.
    names = {
        re.sub(r"[\s,]", "?", globs.escape(each.relative_to(home).as_posix())): each in added
        for each in outline(added, others, home)
    }
    new = [
        "./" * (use.tool not in (ISORT, YAPF) and "/" not in name) + name + "/*" * (not is_file)
        for name, is_file in names.items()
    ]
    if use.tool is YAPF:
        listing = use.files.source(use.cwd / ".yapfignore") or Source(use.cwd / ".yapfignore", "")
        return with_lines(
            listing,
            len(listing.text.rstrip()),
            [each for each in [*use.options.words("ignore-patterns"), *new] if each not in listing.text.split()],
        )
    folders = tuple(each.removeprefix("./").removesuffix("*") for each in new if each.endswith("/*"))
    old_globs = [each for each in use.options.words(option) if not each.removeprefix("./").startswith(folders)]
    edited = _with_option(use, option, [*old_globs, *new])
    # Isort skips a file that is named only if it is asked to.
    is_named = (
        use.tool is ISORT
        and not use.options.flag("filter-files")
        and not all((use.cwd / x).is_dir() for x in use.paths)
    )
    return (
        _with_option(replace(use, files=use.files.replacing({edited.path: edited})), "filter-files", True)
        if is_named
        else edited
    )


def _with_option(use: Use, name: str, value: str | list[str] | bool) -> Source:
    """In the config that the tool reads, or else in a new one."""
    file, section = _NEW_CONFIGS.get(use.tool, use.tool.configs[0])
    path, section = (use.options.config, use.options.sections[0]) if use.options.config else (use.cwd / file, section)
    if path.name == ".editorconfig":
        section, value = "*.py", ",".join(value) if isinstance(value, list) else value
    source, name = use.files.source(path) or Source(path, ""), name.replace("-", "_") if use.tool is ISORT else name
    if path.suffix == ".toml":
        key = tuple(section.split("."))
        spelt = next(
            (
                each
                for each in look_up(parse_toml(source), key) or ()
                if each.replace("_", "-") == name.replace("_", "-")
            ),
            name,
        )
        return toml.with_value(source, (*key, spelt), value)
    return ini.with_value(source, section, name, "\n" + ",\n".join(value) if isinstance(value, list) else str(value))
