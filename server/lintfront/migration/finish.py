"""The last step: removing the commands, hooks, configs and requirements of the tools that ruff has replaced."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial

from lintfront.ci.decision import Decider
from lintfront.ci.sites import Site, Syntax
from lintfront.config_editing import ini, toml, yaml
from lintfront.config_editing.layout import Uncertain
from lintfront.errors import LintfrontError
from lintfront.migration.batch.plan import Plan
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.old_tools.catalog import FLAKE8, NAMES, OLD_TOOLS, YAPF, OldTool
from lintfront.migration.old_tools.flake8 import installed_plugins
from lintfront.migration.old_tools.handover import done_by_ruff, why_it_stays
from lintfront.migration.old_tools.inventory import Use, all_uses, configured, hook_config, selection_of, tool_of
from lintfront.migration.old_tools.options import sections_of
from lintfront.migration.runners.counterparts import require_ci
from lintfront.migration.runners.sites import Spot, ask_to_lock, requirements_of, try_edits
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.documents import read_document

_BEFORE_A_COMMAND = r"(?m)^(?:[^#\n]*(?:run: |&& )| *- )?[ \t@]*(?:[^\s#]*/|[^\s#]+ (?:-m|run) )?"
# By the names of files, how they may use a tool in a way that the readers don't follow.
_OTHER_USES = {
    r".*\.py": r"""(?m)^\s*(?:import|from) {0}\b|\b(?:run|call|check_\w+|Popen|system)\([^)]*["' ]{0}["' ]""",
    r".*\.(ini|cfg|toml)": r"addopts[^\[]*?[\s\"']--{}\b",
    r"[^.A-Z]*|Makefile|.*\.(sh|mk|ya?ml)": _BEFORE_A_COMMAND + r"{} +[-.$\w]",
    r"Jenkinsfile|Dockerfile.*|\.zuul\.yaml|\.?appveyor\.yml|.*\.(bat|cmd|ps1)": r"\b{}\b",
}
_STARTERS = ("python", "docker", "nbqa", "xargs", "find")
# A changelog is history.
_PROSE_AND_CONFIGS = r"(?i)(?!change|history|news|release)(?:\w+|.*\.(?:md|rst|in|ini|cfg|toml|ya?ml|sh))"


def plan_finish(codebase: Codebase) -> Plan:
    edits, decisions = ConfigEdits(codebase.decider), codebase.decider.decide(codebase.files)
    if pending := [path for path, each in decisions.items() if each.backlog]:
        raise LintfrontError(f"nothing was removed, since files are still pending: {codebase.names(pending)}")
    require_ci(codebase, edits)
    plans = {path: each.plan for path, each in decisions.items()}
    run, gone = all_uses(codebase, codebase.decider), {}
    homes = {each.path.parent for path in codebase.files if (each := codebase.decider.lint_config(path))}
    for tool in OLD_TOOLS:
        # A config further down may be a test's sample, or belong to vendored code.
        configs = (x for x in configured(codebase, tool) if x.cwd in homes)
        if not (uses := [*(use for use in run if use.tool is tool), *configs]):
            continue
        # Such as the files of another project in the repository, or of a job that didn't get ruff.
        undone = plans.keys() - done_by_ruff(tool.job, plans)
        others = {path for use in uses for path in use.checked if not path.is_relative_to(codebase.root)}
        others |= {path for use in uses if use.is_enforced for path in use.checked & undone}
        elsewhere = others and f"ruff doesn't do its job on {codebase.names(sorted(others))}"
        if reason := why_it_stays(uses, codebase.decider, plans) or elsewhere:
            edits.notes.append(f"{tool.name} stays, since {reason}.")
        else:
            gone[tool] = uses
    _remove_commands(codebase, edits, [use for uses in gone.values() for use in uses])
    packages = set()
    for tool, uses in gone.items():
        if user := next(_other_users(codebase, edits.decider, tool), None):
            # Code may use it as a library for good, while a command is still to be replaced.
            said = edits.notes if ".py:" in user else edits.manual
            said.append(f"The settings and requirements of {tool.name} stay, since {user} may still use it.")
            continue
        packages |= {*tool.packages, *(name for use in uses if tool is FLAKE8 for name in installed_plugins(use))}
        for use in uses:
            _remove_configs(edits, use)
    _drop_requirements(codebase, edits, packages)
    if names := [tool.name for tool in gone if tool.name in packages]:
        edits.notes.append(f"Ruff has replaced {', '.join(names)}.")
    if named := list(_lines(codebase, edits.decider, _PROSE_AND_CONFIGS, names, r"\b{}\b")):
        edits.notes.append(f"These still name them: {', '.join(named)}.")
    return Plan(codebase, edits)


def _remove_commands(codebase: Codebase, edits: ConfigEdits, uses: Collection[Use]) -> None:
    """With the commands that pick their hooks by name."""
    invocations = [use.invocation for use in uses if use.invocation]
    sites = {each.site: each.program for each in invocations}
    sites |= {x.site: x.program for each in invocations for x in each.callers if selection_of(x) == each.program}

    def left(program: str, decider: Decider) -> set[Site]:
        return {each.site for each in decider.invocations(NAMES) if each.program == program}

    for site in sorted(sites, key=lambda site: (site.syntax is Syntax.HOOK, site.from_the_end())):
        guesses = Spot(site, edits.current(site.source)).removals()
        if not try_edits(edits, guesses, partial(left, sites[site]), adds=False):
            edits.manual.append(f"Remove the command in {site.describe(codebase.root)}, and run this again.")
    # The service pre-commit.ci refuses to skip a hook that isn't there.
    if config := hook_config(codebase, edits.decider.files):
        for key in reversed(read_document(config).keys_of_items("ci", "skip")):
            document = read_document(edits.current(config))
            if document.get(*key) in sites.values():
                edits.record(yaml.without_item(document, key))


def _drop_requirements(codebase: Codebase, edits: ConfigEdits, names: Collection[str]) -> None:
    for site in requirements_of(codebase, names, edits.decider):
        # With its last requirement, the command that installs it has to go.
        there = (x for x in edits.decider.invocations(NAMES) if (x.site.path, x.site.line) == (site.path, site.line))
        emptied = [x.site for x in there if [word for word in x.arguments if word[:1] != "-"][-2:-1] == ["install"]]
        guesses = Spot([site, *emptied][-1], edits.current(site.source)).removals()
        if try_edits(edits, guesses, partial(requirements_of, codebase, names), adds=False):
            ask_to_lock(codebase, edits, site)
        else:
            edits.manual.append(f"Remove the requirement in {site.describe(codebase.root)}.")


def _other_users(codebase: Codebase, decider: Decider, tool: OldTool) -> Iterator[str]:
    """What would break without it: a command that is left, its plugin for pytest, or code that uses it."""
    for each in decider.invocations(NAMES):
        may_start = each.program in _STARTERS and {"install", "-m"}.isdisjoint(each.words)
        if tool_of(each) is tool or f"--{tool.name}" in each.words or (may_start and tool.name in each.words):
            yield each.site.describe(codebase.root)
    for kind, pattern in _OTHER_USES.items():
        yield from _lines(codebase, decider, kind, [tool.name], pattern)


def _remove_configs(edits: ConfigEdits, use: Use) -> None:
    """Also those that another one hid from the tool."""
    places = [(use.home / name, glob) for name, glob in use.tool.configs]
    places += [(use.options.config, each) for each in use.options.sections if use.options.config]
    for path, glob in [*places, *[(use.cwd / PYPROJECT, "tool.yapfignore")] * (use.tool is YAPF)]:
        for section in sections_of(edits.decider.files, path, glob) if path.name != ".editorconfig" else ():
            source = edits.decider.files.source(path) or Source(path, "")
            with suppress(Uncertain):  # It is then among the mentions.
                key = tuple(section.split("."))
                source = toml.without(source, key) if path.suffix == ".toml" else ini.without(source, section)
                edits.record(source if re.search(r"(?m)^\s*[^\s#;]", source.text) else source.with_text(""))
    if use.tool is YAPF and (listing := edits.decider.files.source(use.cwd / ".yapfignore")):
        edits.record(listing.with_text(""))


def _lines(codebase: Codebase, decider: Decider, kind: str, names: Collection[str], pattern: str) -> Iterator[str]:
    """In each file of that kind, the first with the pattern around one of the names."""
    for path in sorted(path for path in codebase.all_files if re.fullmatch(kind, path.name)):
        with suppress(LintfrontError):
            source = any(decider.files.mentions(path, name) for name in names) and decider.files.read_uncached(path)
            if source and (found := re.search(pattern.format(f"(?:{'|'.join(names)})"), source.text)):
                yield f"{codebase.name(path)}:{source.row(found.start()) + 1}"
