"""Requiring ruff where the old tools are required, and requiring those no longer."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.invocations import Requirement
from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.ci.sites import Site
from lintfront.config_editing import toml
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.old_tools.inventory import declared_requirements
from lintfront.migration.runners.checked import from_the_end, is_install, try_edits
from lintfront.migration.runners.sites import additions, block_of, removals
from lintfront.text import Source

_RELOCKING = {"poetry.lock": "poetry lock", "uv.lock": "uv lock", "pdm.lock": "pdm lock", "Pipfile.lock": "pipenv lock"}
_FOR_USERS = (("project", "dependencies"), ("tool", "poetry", "dependencies"), ("packages",))


def require_ruff(codebase: Codebase, edits: ConfigEdits, names: Collection[str], version: str) -> set[Path]:
    """In each list that has one of the names. Returns the files in which that is left to a person."""
    done, failed = {block_of(site) for site in sites_of(codebase, edits.decider, ["ruff"])}, set()
    # In a job, ruff has to be there by the time of the first old tool.
    firsts = {block_of(site): site for site in sites_of(codebase, edits.decider, names)}
    for site in sorted((site for block, site in firsts.items() if block not in done), key=from_the_end):
        source = edits.current(site.source)
        guesses = additions(source, site, f"ruff=={version}")
        if _is_key(site):
            value = version if "poetry" in site.key else f"=={version}"
            guesses = iter([toml.with_value(source, (*site.key[:-1], "ruff"), value, after=site.key)])
        if "--hash" in source.text:
            edits.manual.append(
                f"Compile {codebase.name(site.path)} again, so that it has ruff=={version} with its hashes."
            )
            failed.add(site.path)
        elif try_edits(edits, guesses, lambda trial: len(sites_of(codebase, trial, ["ruff"])), adds=True):
            _ask_to_lock(codebase, edits, site)
        else:
            edits.manual.append(f"Add ruff=={version} beside the requirement in {site.describe(codebase.root)}.")
            failed.add(site.path)
    return failed


def drop_requirements(codebase: Codebase, edits: ConfigEdits, names: Collection[str]) -> None:
    for site in sites_of(codebase, edits.decider, names):
        if try_edits(edits, _removals(edits, site), lambda trial: len(sites_of(codebase, trial, names)), adds=False):
            _ask_to_lock(codebase, edits, site)
        else:
            edits.manual.append(f"Remove the requirement in {site.describe(codebase.root)}.")


def _removals(edits: ConfigEdits, site: Site) -> Iterator[Source]:
    source = edits.current(site.source)
    if _is_key(site):
        yield toml.without(source, site.key)
    # With its last requirement, the command that installs it has to go.
    for each in edits.decider.invocations():
        span, rest = each.site.span if is_install(each) and each.site.path == site.path else None, each.words
        if (
            span
            and site.span
            and span.contains(site.span)
            and site.span != span
            and sum(x[0] != "-" for x in rest[rest.index("install") :]) == 2
        ):
            yield from removals(source, each.site)
            return
    yield from removals(source, site)


def sites_of(codebase: Codebase, decider: Decider, names: Collection[str]) -> list[Site]:
    """Last first. Not those that the project's users need, or that a hook has for itself."""
    found = {
        each.site: None
        for each in declared_requirements(codebase, decider)
        if each.name in names and not _is_for_others(each)
    }
    return sorted(found, key=from_the_end)


def _is_for_others(requirement: Requirement) -> bool:
    site = requirement.site
    if site.path.name in ("setup.py", "setup.cfg") and site.span:
        lists = re.findall(
            r"install_requires|extras_require|tests_require|setup_requires", site.source.text[: site.span.start]
        )
        return lists[-1:] == ["install_requires"]
    return site.path.name in HOOK_CONFIGS or site.path.suffix == ".lock" or site.key[:-1] in _FOR_USERS


def _is_key(site: Site) -> bool:
    """As in Poetry's tables, where the value is only the version."""
    table = str(site.key[-2]) if len(site.key) > 1 and isinstance(site.key[-1], str) else ""
    return table.endswith(("dependencies", "packages")) and site.path.suffix in (".toml", "")


def _ask_to_lock(codebase: Codebase, edits: ConfigEdits, site: Site) -> None:
    for name, command in _RELOCKING.items():
        if (
            site.path.name == ("Pipfile" if "pipenv" in command else "pyproject.toml")
            and site.path.with_name(name) in codebase.all_files
        ):
            edits.manual.append(f"Run `{command}`, since {codebase.name(site.path)} has other requirements now.")
