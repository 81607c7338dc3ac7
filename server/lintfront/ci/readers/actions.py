"""The steps of a workflow that use an action of another repository, which is known only by its name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import UNKNOWN, Command, Step, files_word, pasted
from lintfront.ci.readers.listings import covering, selection
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt
from lintfront.tools import globs
from lintfront.tools.documents import read_document

_RUFF = Vocabulary(
    "action.yml of astral-sh/ruff-action 4.1",
    read="args src version version-file",
    harmless="checksum download-from-astral-mirror github-token manifest-file",
)
_CHECKOUT = Vocabulary(
    "action.yml of actions/checkout",
    read="path ref repository",
    harmless="clean fetch-depth fetch-tags filter lfs persist-credentials set-safe-directory show-progress ssh-key "
    "ssh-known-hosts ssh-strict ssh-user submodules token",
)
_HOOKS = Vocabulary(
    "action.yml of each of the three below",
    read="extra_args extra-args install-only working-directory",
    harmless="cache prek-version show-verbose-logs token uv-install version-file",
)
_CHANGED = Vocabulary(
    "action.yml of tj-actions/changed-files",
    read="files files_ignore",
    harmless="base_sha quotepath sha since_last_remote_commit token use_fork_point",
)
_HOOK_ACTIONS = ("pre-commit/action", "j178/prek-action", "tox-dev/action-pre-commit-uv")


def steps(action: Command) -> Iterator[Step]:
    """For an action's name and its inputs, as a command."""
    yield action
    (name, _, revision), given = action.words[0].lower().partition("@"), action.inputs
    command, unread = replace(action, is_opaque=False, inputs={}), f"uses {name}, which can't be read from here"
    hook_arguments = given.get("extra_args") or given.get("extra-args") or "--all-files"
    hooked = _HOOKS.check(command, given) if name in _HOOK_ACTIONS else command
    if name.endswith("/ruff-action"):
        yield from _ruff(_RUFF.check(action, given), reads_project=not re.match(r"v[12](\.|$)", revision))
    elif "prek" in name and given.get("install-only") != "true":
        yield from _made_up(f"prek run {hook_arguments}", hooked.inside(given.get("working-directory")))
    elif "pre-commit" in name and not any(word in name for word in ("pre-commit-ci/", "update", "setup")):
        if name not in _HOOK_ACTIONS:
            yield command.aside(f"{unread}, and is assumed to run the hooks")
        yield from _made_up(f"pre-commit run {hook_arguments}", hooked)
    elif re.search(r"(?i)\bruff\b|PYTHON_RUFF", " ".join([name, *given, *action.variables])):
        yield Doubt(command.site, f"{unread}, so it is assumed to run nothing", "ruff" in name)
    elif re.search(r"/\.github/workflows/.*(lint|style|quality)", name):
        yield command.aside(f"{unread}, so it is assumed not to run ruff")
    # As in the actions that retry a command or annotate its output.
    for script in (each for each in ("run", "command", "cmd") if each in given):
        site = read_document(action.site.source).at(*action.site.key, "with", script)
        start = command.doubting(f"{unread}, and is assumed to run its `{script}`").at(site)
        yield from commands_in(given[script], start, options="-e")


def checked_out(action: Command, start: Command) -> Command:
    """Where the steps after `actions/checkout` start. A named repository may be this one, if it is the job's first."""
    folder, repository = action.inputs.get("path", "."), action.inputs.get("repository", UNKNOWN)
    is_named = UNKNOWN not in repository
    if is_named and folder != "." and "GITHUB_SHA" in start.variables:
        return start
    start = _CHECKOUT.check(replace(start, cwd=start.top, checkout=None), action.inputs, action.site)
    if is_named or UNKNOWN in folder or UNKNOWN not in (action.inputs.get("ref") or UNKNOWN):
        start = start.doubting("is assumed to check out the change", action.site)
    if (inside := start.path(folder)) != start.top and inside.is_relative_to(start.top):
        relative = inside.relative_to(start.top)
        workspace = start.path("../" * len(relative.parts))
        start = replace(start, cwd=workspace, checkout=workspace / relative)
    return start.setting({"GITHUB_WORKSPACE": pasted(start.cwd), "GITHUB_SHA": UNKNOWN})


def changed(action: Command) -> dict[str, str]:
    """The outputs of tj-actions/changed-files."""
    if not _CHANGED.names.issuperset(action.inputs):
        return {}
    # There, `**.py` is short for `**/*.py`, and a glob after a `!` is ignored too.
    named, ignored = (
        re.sub(r"\*\*(?=[^/\s])", "**/*", action.inputs.get(x, "")).split() for x in ("files", "files_ignore")
    )
    lists = [each for each in named if each[0] != "!"], [*ignored, *(each[1:] for each in named if each[0] == "!")]
    listed = selection(*([covering(each, crosses_folders=False) for each in patterns] for patterns in lists))
    return dict.fromkeys(("all_changed_files", "all_changed_and_modified_files", "all_modified_files"), listed)


def _ruff(action: Command, *, reads_project: bool) -> Iterator[Step]:
    """Before its third version, it took the newest ruff whatever the project pinned."""
    given, command = action.inputs, replace(action, is_opaque=False, inputs={})
    sources = given.get("src", "").split() or ["."]
    if version := given.get("version") or (None if reads_project else "latest"):
        declared = installs.ruff_in(installs.named([f"ruff{_specifier(version)}"], command))
        command = command if declared else command.doubting("has a `version` that is assumed to be the newest")
    else:
        named = given.get("version-file")
        file = command.read(named) if named else command.inside(sources[0]).read_nearest("pyproject.toml")
        declared = installs.ruff_in(installs.declared_in(file, command))
    yield from [declared] if declared else installs.named(["ruff"], command)
    for at, source in enumerate(sources):
        if "**" in source:
            name = command.path(source).as_posix().removeprefix(f"{command.top.as_posix()}/")
            sources[at] = files_word(globs.expression(name, crosses_folders=False) + r"(?<=\.py|pyi|ynb)$")
    yield from _made_up(f"ruff {given.get('args') or 'check'} {' '.join(sources)}", command)


def _specifier(version: str) -> str:
    """From a version or a range, as npm or pip writes it."""
    version = re.sub(r"\bv(?=\d)|\.[xX*]\b|\.\*|^\s*==?\s*", "", version).strip()
    if re.fullmatch(r"\d+(\.\d+)?", version):
        return f"=={version}.*"
    return "" if version in ("latest", "x") else installs.from_caret(re.sub(r"(?<=\d) +(?=[<>])", ",", version))


def _made_up(script: str, command: Command) -> Iterator[Command]:
    """What an action runs. It is written nowhere, so its site is the step."""
    return (each.at(command.site) for each in commands_in(script.replace("\n", " "), command))
