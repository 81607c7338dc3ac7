"""Programs whose job is to start another one: uv, poetry, Python, shells and plain wrappers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from lintfront.ci.invocations import Requirement
from lintfront.ci.readers import installs, python_tasks
from lintfront.ci.readers.commands import Command, Isolated, Options, Step, program_named
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source

_UV_VALUED = (
    "--directory", "--project", "--package", "--with", "-w", "--with-requirements", "--with-editable", "--from",
    "--python", "-p", "--group", "--only-group", "--no-group", "--extra", "--no-extra", "--env-file", "--index",
    "--index-url", "--extra-index-url", "--resolution", "--prerelease", "--exclude-newer", "--color", "--cache-dir",
    "--config-file", "--constraints", "-c", "--spec", "--python-preference", "--link-mode",
)  # fmt: skip
_WRAPPERS = ("env", "sudo", "exec", "time", "timeout", "nice", "xargs", "xvfb-run")
_IMAGE = re.compile(r"ghcr\.io/astral-sh/ruff(:[\d.]+|:latest)?$")
"""The one whose entry point is ruff."""
_PACKAGE_MANAGERS = ("conda", "mamba", "micromamba", "brew", "snap")
_QUOTERS = ("echo", "printf", "git", "gh", "grep")


def uv(command: Command) -> Iterator[Step]:
    before = Options.of(command.arguments, _UV_VALUED)
    start = command.inside(before.last("--directory"))
    match before.rest:
        case ["pip" | "tool", "install" | "sync", *_]:
            yield start.running("pip", *before.rest[1:])
        case ["tool", "run", *words]:
            yield start.running("uvx", *words)
        case ["sync" | "run" as verb, *words]:
            options = Options.of(words, _UV_VALUED)
            start = start.inside(options.last("--directory"))
            project = start.inside(options.last("--project") or before.last("--project"))
            synced = [] if options.has("--no-project", "--no-sync") else installs.locked_for(project)
            if verb == "sync":
                yield from synced
            elif options.rest:
                # A bare `--with ruff` is met by the ruff of the project, if that has one.
                added = _added(start, options)
                is_pinned = installs.ruff_in(each for each in added if each.specifier)
                kept = [each for each in synced if each.name != "ruff" or not is_pinned]
                yield Isolated([*kept, *added, start.running(*options.rest)])


def uvx(command: Command) -> Iterator[Step]:
    options = Options.of(command.arguments, _UV_VALUED)
    if options.rest:
        start, (tool, *words) = command.inside(options.last("--directory")), options.rest
        own = [] if options.has("--from", "--spec") else installs.named([tool], start)
        yield Isolated([*own, *_added(start, options), start.running(re.split(r"[@=<>~]", tool)[0], *words)])


def pipx(command: Command) -> Iterator[Step]:
    yield (
        command.running("uvx", *command.words[2:])
        if command.words[1:2] == ("run",)
        else command.running("pip", *command.arguments)
    )


def poetry(command: Command) -> Iterator[Step]:
    options = Options.of(command.arguments, ("-C", "--directory", "-P", "--project"))
    start = command.inside(options.last("-C", "--directory"))
    locked = installs.locked_for(start.inside(options.last("-P", "--project")))
    match options.rest:
        case ["install" | "sync", *_]:
            yield from locked
        case ["run", *words] if rest := Options.of(words, ()).rest:
            yield Isolated([*locked, start.running(*rest)])
        case ["poe", *_]:
            yield start.running(*options.rest)


def python(command: Command) -> Iterator[Step]:
    words = command.arguments
    if flag := next((word for word in words[:-1] if re.fullmatch(r"-[A-Zbsu]*m", word)), None):
        module, *rest = words[words.index(flag) + 1 :]
        yield command.running(module.replace("_", "-"), *rest)
    elif script := next((word for word in words if word.endswith(".py")), None):
        yield from python_tasks.script(command, script)


def shell(command: Command) -> Iterator[Step]:
    options = Options.of(command.arguments, ())
    words = [word for word in options.rest if word != "pipefail"]
    words = words[next((at for at, word in enumerate(words) if not word.startswith("-")), 0) :]
    if words and any(re.fullmatch(r"-\w*c", word) for word in command.arguments[: -len(words)]):
        yield from commands_in(words[0], command.at(command.origin.within(words[0])), words[2:])
    elif source := command.read(*words[:1]):
        yield from _script(source, command, words[1:])


def other(command: Command, known: Collection[str]) -> Iterator[Step]:
    """A script of the project's, a wrapper such as `env`, or something like `conda run` around a `known` program."""
    words = command.words
    if words[0].endswith(".py"):
        yield from python_tasks.script(command, words[0])
    elif ("/" in words[0] or words[0].endswith(".sh")) and (source := _text_at(command, words[0])):
        if re.match(r"#!.*(python|uv)", source.text):
            yield from python_tasks.script(command, words[0])
        elif re.match(r"#!.*sh\b|(?!#!)", source.text):
            yield from _script(source, command, words[1:])
    elif command.program in _WRAPPERS:
        # Past its options, its variables, and a number such as a time limit.
        at = next((at for at, word in enumerate(words) if at and not re.match(r"-|\w+=|\d|\{\}$", word)), 0)
        variables = dict(word.split("=", 1) for word in words[1:at] if re.match(r"\w+=", word))
        yield from [command.setting(variables).running(*words[at:])] if at else []
    elif command.program in _PACKAGE_MANAGERS and words[1:2] in (("install",), ("create",)):
        # Conda spells a version with one `=`, and may leave out its last part.
        exact = (re.sub(r"(?<=\w)=(?=\d+\.\d+\.)", "==", word) for word in words[2:])
        yield from installs.named((re.sub(r"(?<=\w)=(\d[\d.]*)$", r"==\1.*", word) for word in exact), command)
    elif command.program in ("docker", "podman") and (
        at := next((at for at, word in enumerate(words) if _IMAGE.match(word)), 0)
    ):
        pins = installs.named([f"ruff@{words[at].partition(':')[2] or 'latest'}"], command)
        yield Isolated([*pins, command.running("ruff", *words[at + 1 :])] if "run" in words[:at] else [])
    elif command.program not in _QUOTERS:
        for at, word in enumerate(words[1:], 1):
            is_started = (
                program_named(word) in known and {"run", "exec"} & set(words[:at]) and "install" not in words[:at]
            )
            if is_started or words[at : at + 2] in (("ruff", "check"), ("ruff", "format")):
                yield command.running(*words[at:])
                return


def _text_at(command: Command, name: str) -> Source | None:
    """None for a compiled program."""
    with suppress(LintfrontError):
        return command.read(name)
    return None


def _script(source: Source, command: Command, arguments: Sequence[str]) -> list[Command]:
    return commands_in(source.text, command.at(Site.of_file(source)), arguments)


def _added(command: Command, options: Options) -> list[Requirement]:
    """What the command line itself asks for."""
    requirements = (
        each for value in options.all("--with", "-w", "--from", "--spec") for each in re.split(r",(?=\w)", value)
    )
    sources = map(command.read, options.all("--with-requirements", "--constraints", "-c"))
    return [
        *installs.named(requirements, command),
        *(each for source in sources for each in installs.declared_in(source, command)),
    ]
