"""Programs whose job is to start another one: uv, poetry, Python, shells and plain wrappers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from lintfront.ci.invocations import Requirement
from lintfront.ci.readers import installs, python_tasks
from lintfront.ci.readers.commands import UNKNOWN, Command, Isolated, Options, Step, program_named
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.ruff_arguments import Job

_UV = Vocabulary(
    "`uv run --help`, and that of `uv sync`, `uv format` and `uvx`, 0.13; `--spec` is from `pipx run --help`",
    read="--directory= --project= --with= -w= --with-requirements= --from= --spec= -c= --constraints= --no-project "
    "--no-sync --version=",
    harmless="--active --all-extras --all-groups --all-packages --cache-dir= --check --color= --default-index= --dev "
    "--diff --env-file= --exact --exclude-newer= --extra= --extra-index-url= --frozen --group= --index= "
    "--index-strategy= --index-url= --isolated --link-mode= --locked -m --module --managed-python -n --no-cache "
    "--no-config --no-default-groups --no-dev --no-editable --no-extra= --no-group= --no-progress --no-sources "
    "--offline --only-dev --only-group= -p= --python= --package= --prerelease= --preview --preview-features= "
    "--python-preference= -q --quiet --refresh --resolution= -s --script -v --verbose --with-editable=",
    variables="UV_(WORKING_DIR|WORKING_DIRECTORY|PROJECT)",
)
_POETRY = Vocabulary(
    "`poetry help run`, 2.5",
    read="-C= --directory= -P= --project=",
    harmless="--ansi --no-ansi --no-cache -n --no-interaction --no-plugins -q --quiet -v --verbose",
)
_WRAPPERS = ("env", "sudo", "exec", "command", "time", "timeout", "nice", "xargs", "xvfb-run")
_IMAGE = re.compile(r"ghcr\.io/astral-sh/ruff(:[\d.]+|:latest)?$")
"""The one whose entry point is ruff."""
_PACKAGE_MANAGERS = ("conda", "mamba", "micromamba", "brew", "snap")
_QUOTERS = ("echo", "printf", "git", "gh", "grep")


def uv(command: Command) -> Iterator[Step]:
    command, before = _UV.options(command)
    start = command.inside(before.last("--directory"))
    match before.rest:
        case ["pip" | "tool", "install" | "sync", *_]:
            yield start.running("pip", *before.rest[1:])
        case ["tool", "run", *words]:
            yield start.running("uvx", *words)
        case ["sync" | "run" | "format" as verb, *words]:
            start, options = _UV.options(start, words)
            start = start.inside(options.last("--directory"))
            project = start.inside(options.last("--project") or before.last("--project"))
            synced = [] if options.has("--no-project", "--no-sync") else installs.locked_for(project)
            if verb == "sync":
                yield from synced
            elif verb == "format":
                # It has a ruff of its own, and formats the whole project.
                root = found.path.parent if (found := project.read_nearest(PYPROJECT)) else None
                own = installs.named([f"ruff{installs.from_caret(options.last('--version') or '')}"], start)
                yield Isolated([*own, project.inside(root).running("ruff", "format", *options.rest)])
            elif options.rest:
                # A bare `--with ruff` is met by the ruff of the project, if that has one.
                added = _added(start, options)
                is_pinned = installs.ruff_in(each for each in added if each.specifier)
                kept = [each for each in synced if each.name != "ruff" or not is_pinned]
                yield Isolated([*kept, *added, start.running(*options.rest)])


def uvx(command: Command) -> Iterator[Step]:
    command, options = _UV.options(command)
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
    command, options = _POETRY.options(command)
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
    flags = " ".join(command.arguments[: -len(words)])
    if re.search(r"(?<![\w-])-(?:\w*[nO]|\w*o (?!pipefail))", flags):
        command = command.doubting(f"starts a shell with `{flags}`, which is assumed not to matter")
    if words and re.search(r"(?<![\w-])-\w*c\b", flags):
        yield from commands_in(words[0], command.at(command.origin.within(words[0])), words[2:], flags)
    elif source := command.read(*words[:1]):
        yield from _script(source, command, words[1:], flags)


def other(command: Command, known: Collection[str]) -> Iterator[Step]:
    """A script of the project's, a wrapper such as `env`, or something like `conda run` around a `known` program."""
    words = command.words
    if words[0].endswith(".py"):
        yield from python_tasks.script(command, words[0])
    elif ("/" in words[0] or words[0].endswith(".sh")) and (source := _text_at(command, words[0])):
        if re.match(r"#!.*(python|uv)", source.text):
            yield from python_tasks.script(command, words[0])
        elif re.match(r"#!.*sh\b|(?!#!)", source.text):
            yield from _script(source, command, words[1:], source.line(0) if source.text.startswith("#!") else "")
        else:
            yield from _unread(command)
    elif command.program in _WRAPPERS and words[:2] != ("command", "-v"):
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
        if not {f"{each}:/io" for each in (".", command.cwd.as_posix())} & set(words[:at]):
            command = command.doubting("runs ruff in a container, which is assumed to start in this folder")
        yield Isolated([*pins, command.running("ruff", *words[at + 1 :])] if "run" in words[:at] else [])
    elif command.program not in _QUOTERS:
        for at, word in enumerate(words[1:], 1):
            is_started = (
                program_named(word) in known and {"run", "exec"} & set(words[:at]) and "install" not in words[:at]
            )
            if is_started or words[at : at + 2] in (("ruff", "check"), ("ruff", "format")):
                is_known = command.program in _PACKAGE_MANAGERS and "--cwd" not in words
                doubted = command.doubting(
                    f"goes through `{words[0]}`, which is assumed to change nothing".replace(UNKNOWN, "...")
                )
                yield (command if is_known else doubted).running(*words[at:])
                return
        yield from _unread(command)


def _unread(command: Command) -> Iterator[Doubt]:
    """For a program without a reader, whose script or config has a ruff command."""
    names = [word for word in command.words if word.endswith((".ps1", ".bat", ".cmd", ".js", ".mjs", ".ts", ".rb"))]
    names += ["package.json"] * (command.program in ("npm", "pnpm", "yarn", "bun") and "run" in command.words)
    for path in map(
        command.path, filter(command.has, dict.fromkeys([*command.words[: "/" in command.words[0]], *names]))
    ):
        if any(command.files.mentions(path, f"ruff {job.subcommand}") for job in Job):
            yield Doubt(command.origin, f"uses {path.name}, which can't be read and is assumed not to run ruff", False)


def _text_at(command: Command, name: str) -> Source | None:
    """None for a compiled program."""
    with suppress(LintfrontError):
        return command.read(name)
    return None


def _script(source: Source, command: Command, arguments: Sequence[str], options: str) -> list[Command]:
    return commands_in(source.text, command.at(Site.of_file(source)), arguments, options)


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
