"""Requiring ruff where the old tools are required, and requiring those no longer."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import partial

from lintfront.ci.decision import Decider
from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.ci.sites import Site
from lintfront.config_editing import toml
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.old_tools.catalog import NAMES
from lintfront.migration.old_tools.inventory import declared_requirements
from lintfront.migration.runners.sites import Spot, block_of, from_the_end, try_edits
from lintfront.text import Source

_RELOCKING = {"poetry.lock": "poetry lock", "uv.lock": "uv lock", "pdm.lock": "pdm lock", "Pipfile.lock": "pipenv lock"}
_FOR_USERS = (("project", "dependencies"), ("tool", "poetry", "dependencies"), ("packages",))
# Of several requirements of ruff in a file, the readers give only the tightest. So an edit is tried with this name.
_STAND_IN = "ruff-on-trial"


def require_ruff(codebase: Codebase, edits: ConfigEdits, names: Collection[str], version: str) -> None:
    """In each list that has one of the names, beside the first: in a job, it has to be there by then."""
    firsts = {block_of(site): site for site in sites_of(codebase, names, edits.decider)}
    done = {block_of(site) for site in sites_of(codebase, ["ruff"], edits.decider)}
    on_trial = partial(sites_of, codebase, [_STAND_IN])
    for site in sorted((site for block, site in firsts.items() if block not in done), key=from_the_end):
        source = edits.current(site.source)
        guesses = Spot(site, source).additions(f"{_STAND_IN}=={version}")
        if _is_key(site):
            value = version if "poetry" in site.key else f"=={version}"
            guesses = iter([toml.with_value(source, (*site.key[:-1], _STAND_IN), value, after=site.key)])
        if "--hash" not in source.text and try_edits(edits, guesses, on_trial, adds=True):
            edits.record(source.with_text(edits.current(source).text.replace(_STAND_IN, "ruff")))
            _ask_to_lock(codebase, edits, site)
        else:
            edits.manual.append(f"Add ruff=={version} beside the requirement in {site.describe(codebase.root)}.")


def drop_requirements(codebase: Codebase, edits: ConfigEdits, names: Collection[str]) -> None:
    for site in sites_of(codebase, names, edits.decider):
        if try_edits(edits, _removals(edits, site), partial(sites_of, codebase, names), adds=False):
            _ask_to_lock(codebase, edits, site)
        else:
            edits.manual.append(f"Remove the requirement in {site.describe(codebase.root)}.")


def sites_of(codebase: Codebase, names: Collection[str], decider: Decider) -> list[Site]:
    """Last first. Not those that the project's users need, or that a hook has for itself."""
    sites = dict.fromkeys(each.site for each in declared_requirements(codebase, decider) if each.name in names)
    return sorted((site for site in sites if not _is_for_others(site)), key=from_the_end)


def _removals(edits: ConfigEdits, site: Site) -> Iterator[Source]:
    if _is_key(site):
        yield toml.without(edits.current(site.source), site.key)
    # With its last requirement, the command that installs it has to go.
    for each in edits.decider.invocations(NAMES):
        named = [word for word in each.words[1:] if not word.startswith("-")]
        if each.site.path == site.path and each.site.line == site.line and named[-2:-1] == ["install"]:
            site = each.site
    yield from Spot(site, edits.current(site.source)).removals()


def _is_for_others(site: Site) -> bool:
    if site.path.name in ("setup.py", "setup.cfg") and site.span:
        return re.findall(r"(\w+)_requires?\b", site.source.text[: site.span.start])[-1:] == ["install"]
    return site.path.name in HOOK_CONFIGS or site.path.suffix == ".lock" or site.key[:-1] in _FOR_USERS


def _is_key(site: Site) -> bool:
    """As in Poetry's tables, where the value is only the version."""
    table = str(site.key[-2]) if len(site.key) > 1 and isinstance(site.key[-1], str) else ""
    return table.endswith(("dependencies", "packages")) and site.path.suffix in (".toml", "")


def _ask_to_lock(codebase: Codebase, edits: ConfigEdits, site: Site) -> None:
    for name, command in _RELOCKING.items():
        listing = "Pipfile" if name == "Pipfile.lock" else "pyproject.toml"
        if site.path.name == listing and site.path.with_name(name) in codebase.all_files:
            edits.manual.append(f"Run `{command}`, since {codebase.name(site.path)} has other requirements now.")
