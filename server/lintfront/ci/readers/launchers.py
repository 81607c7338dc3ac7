"""Programs whose job is to start another one: uv, poetry, Python, shells and plain wrappers."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import dropwhile

from lintfront.ci.readers import installs, python_tasks
from lintfront.ci.readers.commands import Command, Isolated, Requirement, Step, program_named
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Options, Vocabulary
from lintfront.ci.sites import Site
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
_IMAGE = re.compile(r"ghcr\.io/astral-sh/ruff(:[\d.]+|:latest)?$")
"""The one whose entry point is ruff."""
_PACKAGE_MANAGERS = ("conda", "mamba", "micromamba", "brew", "snap")
_OTHER_SCRIPTS = (".ps1", ".bat", ".cmd", ".js", ".mjs", ".ts", ".rb")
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
    is_run = command.arguments[:1] == ("run",)
    yield command.running("uvx", *command.words[2:]) if is_run else command.running("pip", *command.arguments)


def poetry(command: Command) -> Iterator[Step]:
    command, options = _POETRY.options(command)
    start = command.inside(options.last("-C", "--directory"))
    locked = installs.locked_for(start.inside(options.last("-P", "--project")))
    match options.rest:
        case ["install" | "sync", *_]:
            yield from locked
        case ["run", *words] if rest := _POETRY.split(words).rest:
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
    elif "-c" in words and "ruff" in str(words):
        yield command.aside("may run ruff, but it takes running Python to know, so it is assumed not to")


def shell(command: Command) -> Iterator[Step]:
    words = list(dropwhile(lambda word: word.startswith("-") or word == "pipefail", command.arguments))
    flags = " ".join(command.arguments[: -len(words)])
    if re.search(r"(?<![\w-])-(?:\w*[nO]|\w*o (?!pipefail))", flags):
        command = command.doubting(f"starts a shell with `{flags}`, which is assumed not to matter")
    if words and re.search(r"(?<![\w-])-\w*c\b", flags):
        yield from commands_in(words[0], command.at(command.site.within(words[0])), words[2:], flags)
    elif source := command.read(*words[:1]):
        yield from commands_in(source.text, command.at(Site.of_file(source)), words[1:], flags)


def wrapper(command: Command) -> Iterator[Step]:
    """Such as `env`: past its options, its variables, and a number such as a time limit."""
    rest = list(dropwhile(re.compile(r"-|\w+=|\d").match, command.arguments))
    if rest and command.words[:2] != ("command", "-v"):
        variables = (word.split("=", 1) for word in command.arguments[: -len(rest)] if re.match(r"\w+=", word))
        yield command.setting(dict(variables)).running(*rest)


def other(command: Command, known: Collection[str]) -> Iterator[Step]:
    """A script of the project's, or something like `conda run` around a `known` program."""
    words = command.words
    source = command.try_read(words[0]) if "/" in words[0] or words[0].endswith(".sh") else None
    image = next(filter(_IMAGE.match, words), None) if command.program in ("docker", "podman") else None
    if words[0].endswith(".py") or (source and re.match(r"#!.*(python|uv)", source.text)):
        yield from python_tasks.script(command, words[0])
    elif source and (shebang := re.match(r"#!.*sh\b.*|(?!#!)", source.text)):
        yield from commands_in(source.text, command.at(Site.of_file(source)), words[1:], shebang[0])
    elif command.program in _PACKAGE_MANAGERS and words[1:2] in (("install",), ("create",)):
        # Conda spells a version with one `=`, and may leave out its last part.
        exact = (re.sub(r"(?<=\w)=(?=\d+\.\d+\.)", "==", word) for word in words[2:])
        yield from installs.named((re.sub(r"(?<=\w)=(\d[\d.]*)$", r"==\1.*", word) for word in exact), command)
    elif image and "run" in words:
        if not {f"{each}:/io" for each in (".", command.cwd.as_posix())} & set(words):
            command = command.doubting("runs ruff in a container, which is assumed to start in this folder")
        own = installs.named([f"ruff@{image.partition(':')[2] or 'latest'}"], command)
        yield Isolated([*own, command.running("ruff", *words[words.index(image) + 1 :])])
    elif command.program not in _QUOTERS:
        yield from _unread(command, known)


def _unread(command: Command, known: Collection[str]) -> Iterator[Step]:
    """A program without a reader may start one that has a reader, or have a ruff command in its script."""
    words = command.words
    for at, word in enumerate(words[1:], 1):
        is_started = program_named(word) in known and {"run", "exec"} & set(words[:at]) and "install" not in words[:at]
        if is_started or words[at : at + 2] in (("ruff", "check"), ("ruff", "format")):
            if command.program not in _PACKAGE_MANAGERS or "--cwd" in words:
                command = command.doubting(f"goes through `{command.program}`, which is assumed to change nothing")
            yield command.running(*words[at:])
            return
    names = [word for word in words if word.endswith(_OTHER_SCRIPTS) or ("/" in word and word == words[0])]
    names += ["package.json"] * (command.program in ("npm", "pnpm", "yarn", "bun") and "run" in words)
    for path in map(command.path, filter(command.has, names)):
        if any(command.files.mentions(path, f"ruff {job.subcommand}") for job in Job):
            yield command.aside(f"uses {path.name}, which can't be read and is assumed not to run ruff")


def _added(command: Command, options: Options) -> list[Requirement]:
    """What the command line itself asks for."""
    texts = re.split(r",(?=\w)", ",".join(options.all("--with", "-w", "--from", "--spec")))
    sources = command.read_each(*options.all("--with-requirements", "--constraints", "-c"))
    return installs.named(texts, command) + [it for source in sources for it in installs.declared_in(source, command)]
