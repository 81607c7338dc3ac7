"""Which old tools ruff replaces, and taking migrated files off those, so that they don't fight ruff over them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.ci.precommit import Hook, HookConfig
from lintfront.ci.readers.commands import FILES, Enforcement
from lintfront.config_editing import ini, toml, yaml
from lintfront.config_editing.layout import Uncertain, with_lines
from lintfront.config_editing.patterns import outline
from lintfront.config_editing.regex import Alternatives, alternatives
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.ignores.declared import selects
from lintfront.migration.old_tools import pylint
from lintfront.migration.old_tools.catalog import BLACK, FLAKE8, ISORT, NAMES, PYLINT, YAPF
from lintfront.migration.old_tools.flake8 import unreplaced_plugins
from lintfront.migration.old_tools.inventory import Use, all_uses
from lintfront.text import Edit, Source
from lintfront.tools import globs
from lintfront.tools.config_files import Entry, Key
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.toml_spans import toml_spans

_NEW_CONFIGS = {FLAKE8: (".flake8", "flake8"), PYLINT: (".pylintrc", "FORMAT")}
_ALL_BUT = re.compile(r"\^\(\?!((?:\\.|[^()\\])*)\)")
_URL, _SUPPRESSION = r"^\s*(# )?<?https?://\S+>?$", "#.(noqa|lintfront|fmt)"


def hand_over(codebase: Codebase, edits: ConfigEdits, plans: Mapping[Path, RuffPlan]) -> None:
    """The plans say what ruff will do to each file of the batch."""
    every, replaced = all_uses(codebase, edits.decider), {}
    uses = [use for use in every if not use.checked.isdisjoint(plans)]
    for tool in dict.fromkeys(use.tool for use in uses):
        reason = why_it_stays([use for use in every if use.tool is tool], edits.decider, plans)
        replaced[tool] = set() if reason else done_by_ruff(tool.job, plans)
        edits.notes += [f"{tool.name} keeps its files, since {reason}."] if reason else []
    for use in (use for use in uses if use.checked & replaced[use.tool]):
        paths, site = replaced[use.tool], use.invocation and use.invocation.site
        sharers = [each.invocation.site.key for each in uses if each.invocation and replaced[each.tool] >= paths]
        try:
            if site and use.is_hook and use.paths == [FILES]:
                config = edits.current(site.source)
                edits.record(_withholding(config, site.key, paths, codebase.python_sources, sharers))
            elif use.tool.rules in (None, "I"):  # The others have nothing against what ruff does.
                _exclude_in_config(edits, replace(use, files=edits.decider.files), paths)
        except Uncertain:
            places = outline(use.checked & paths, use.checked - paths, codebase.decider.top)
            names = ", ".join(map(codebase.name, places))
            edits.manual.append(f"{use.tool.name} would fight ruff: in {use.place}, exclude {names}")
        # Yapf fails without files, and so does that hook of pre-commit's own.
        needs_files = site and ("check-hooks-apply" in site.source.text if use.is_hook else use.tool is YAPF)
        if needs_files and use.checked <= paths:
            edits.manual.append(f"{use.tool.name} has no files left, which fails CI: remove it from {use.place}.")
    if any(replaced.values()) and not any(each.backlog for each in edits.decider.decide(codebase.files).values()):
        edits.notes.append("Nothing is pending: `lintfront migrate --finish` removes the tools that ruff has replaced.")


def excuse_suppressions(codebase: Codebase, edits: ConfigEdits, sources: Collection[Source]) -> None:
    """Pylint stays, and counts a `# noqa` in a line's length, where ruff doesn't."""
    for use in (use for use in all_uses(codebase, edits.decider) if use.tool is PYLINT):
        limit, excused = use.options.number("max-line-length") or 100, use.options.text("ignore-long-lines") or _URL
        lines = (line for each in sources if each.path in use.checked for line in each.text.splitlines())
        if any(len(line) > limit and re.search(_SUPPRESSION, line) and not use.finds(excused, line) for line in lines):
            current = replace(use, files=edits.decider.files)
            edits.record(_with_option(current, "ignore-long-lines", f"{excused}|{_SUPPRESSION}"))


def _withholding(config: Source, key: Key, paths: Set[Path], files: Set[Path], sharers: Collection[Key]) -> Source:
    """So that the hook at the key doesn't take the `paths`, and treats the other `files` as before.

    The `sharers` are the hooks that may lose them too, through an alias.
    """

    def effect(source: Source) -> tuple[Hook, Set[Path], object]:
        hooks = {hook.table.key: hook for hook in HookConfig(source).hooks()}
        taken = {path for path in files if not any(each.rejects(path) for each in hooks[key].filters)}
        others = [[x.expression for x in each.filters] for at, each in hooks.items() if at not in sharers]
        return hooks[key], taken, others

    hook, taken, others = effect(config)
    if taken.isdisjoint(paths):
        return config
    for way in (_longer_excludes(hook, taken & paths, files, sharers), _narrower_files(hook, taken & paths, taken)):
        with suppress(Uncertain, LintfrontError):
            for edited in way if config.path.suffix != ".toml" else ():
                if effect(edited)[1:] == (taken - paths, others):
                    return edited
    raise Uncertain


def _narrower_files(hook: Hook, added: Set[Path], taken: Set[Path]) -> Iterator[Source]:
    """Unless `files` has a job of its own."""
    table, old = hook.table, hook.table.get("files")
    if earlier := _ALL_BUT.fullmatch(str(old or "^(?!)")):
        expression = f"^(?!{'|'.join(filter(None, [earlier[1], *alternatives(added, taken - added, hook.folder)]))})"
        if old:
            yield table.source.edited([Edit(table.span((*table.key, "files")), yaml.quoted(expression))])
        else:
            yield yaml.with_key(table, "id", "files", expression)


def _longer_excludes(hook: Hook, added: Set[Path], files: Set[Path], sharers: Collection[Key]) -> Iterator[Source]:
    def filters_in(config: Source) -> list[Entry]:
        sharing = (other for other in HookConfig(config).hooks() if other.table.key in sharers)
        return [each.entry for other in sharing for each in other.filters]

    if (exclude := hook.table.at("exclude")).data is None:
        names = alternatives(added, files - added, hook.folder)
        verbose = ["(?x)^(", *(f"  {name}|" for name in names[:-1]), f"  {names[-1]}", ")"]
        yield yaml.with_key(hook.table, "id", "exclude", f"^({'|'.join(names)})", verbose)
        return
    for listed in Alternatives(exclude.source, exclude.key, hook.folder, files, filters_in).readings():
        with suppress(Uncertain):
            edited = listed.including(added, files)
            # What earlier batches listed one by one can now be a whole folder.
            folders = [edited.literal_in(new) for new in edited.patterns if new.endswith("/")]
            for old, name in ((old, listed.literal_in(old)) for old in listed.patterns):
                if any(each.endswith("/") and name.startswith(each) and name != each for each in folders):
                    edited = edited.replacing(old, [])
            yield edited.source


def _exclude_in_config(edits: ConfigEdits, use: Use, paths: Set[Path]) -> None:
    """That holds for all of the tool's commands, unless one overrides it."""
    if not (added := use.checked & paths):
        return
    if not use.tool.excludes or not all(path.is_relative_to(use.home) for path in added):
        raise Uncertain
    # Other commands may give it more files than this one does.
    edited = _excluding(use, added, {path for path in use.codebase.python_sources - paths if not use.excludes(path)})
    after = replace(use, files=edits.trying(edited).files)
    if after.checked != use.checked - added:
        raise Uncertain
    # Isort skips a file that is named only if it is asked to.
    is_named = use.tool is ISORT and not all((use.cwd / each).is_dir() for each in use.paths)
    edits.record(_with_option(after, "filter-files", True) if is_named else edited)


def _excluding(use: Use, added: Set[Path], others: Set[Path]) -> Source:
    option = use.tool.excludes[0]
    if use.tool is BLACK:
        new = f"^/({'|'.join(alternatives(added, others, use.home))})"
        return _with_option(use, option, "|".join(filter(None, [use.options.text(option), new])))
    listed = use.options.words(option)
    for place in outline(added, others, use.home):
        # A list is split at spaces and commas. Flake8 would look for a name without a slash in every folder.
        name = re.sub(r"[\s,]", "?", globs.escape(place.relative_to(use.home).as_posix()))
        listed = [each for each in listed if not each.removeprefix("./").startswith(f"{name}/")]
        listed.append("./" * (use.tool not in (ISORT, YAPF) and "/" not in name) + name + "/*" * (place not in added))
    if use.tool is not YAPF:
        return _with_option(use, option, listed)
    listing = use.files.source(use.cwd / ".yapfignore") or Source(use.cwd / ".yapfignore", "")
    return with_lines(listing, len(listing.text.rstrip()), [x for x in listed if x not in listing.text.split()])


def _with_option(use: Use, name: str, value: str | list[str] | bool) -> Source:
    """In the config that the tool reads, or else in a new one."""
    file, section = _NEW_CONFIGS.get(use.tool, use.tool.configs[0])
    path, section = (use.options.config, use.options.sections[0]) if use.options.config else (use.cwd / file, section)
    if path.name == ".editorconfig":
        section, value = "*.py", ",".join(value) if isinstance(value, list) else value
    source, name = use.files.source(path) or Source(path, ""), name.replace("-", "_") if use.tool is ISORT else name
    if path.suffix == ".toml":
        key = tuple(section.split("."))
        spelt = name.replace("-", "_")
        return toml.with_value(source, (*key, spelt if (*key, spelt) in toml_spans(source) else name), value)
    return ini.with_value(source, section, name, "\n" + ",\n".join(value) if isinstance(value, list) else str(value))


def why_it_stays(uses: Sequence[Use], decider: Decider, plans: Mapping[Path, RuffPlan]) -> str | None:
    """What one tool checks, in any of its uses, that ruff doesn't by these plans."""
    tool, is_enforced = uses[0].tool, any(use.is_enforced for use in uses)
    if not (paths := done_by_ruff(tool.job, plans)) or (is_enforced and tool.job not in enforced_jobs(decider)):
        return f"CI doesn't run `ruff {tool.job.subcommand}` in its place"
    # Once for each of ruff's configs and commands.
    samples = {(plans[path].lint, decider.lint_config(path)): path for path in paths if tool.job is Job.LINT}
    codes = {code for (runs, _), path in samples.items() for run in runs for code in run.enabled_rules(path)}
    if tool.rules and not any(selects(tool.rules, code) for code in codes):
        return f"ruff's config doesn't select `{tool.rules}`"
    if tool is FLAKE8 and (plugins := sorted({each for use in uses for each in unreplaced_plugins(use, codes)})):
        return f"ruff doesn't check what {', '.join(plugins)} does"
    if tool is PYLINT and any(pylint.checks_more(use.options, codes) for use in uses):
        return "it infers types and follows imports, as for no-member and import-error, which ruff doesn't"
    return None


def done_by_ruff(job: Job, plans: Mapping[Path, RuffPlan]) -> set[Path]:
    return {path for path, plan in plans.items() if (plan.lint if job is Job.LINT else plan.format)}


def enforced_jobs(decider: Decider) -> set[Job]:
    """Those that CI is seen to do. Lintfront's `ci` setting vouches for both."""
    if (table := decider.files.own_settings(decider.root)) and "ci" in table.values:
        return set(Job)
    enforced = (each for each in decider.invocations(NAMES) if each.enforcement is Enforcement.ENFORCED)
    ruffs = (each.words for each in enforced if each.program == "ruff" and "--exit-zero" not in each.words)
    return {arguments.job for words in ruffs if (arguments := RuffArguments.parse(words[1:]))}
