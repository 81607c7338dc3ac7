"""Tox: what the environments that a command selects install and run, from an INI or a TOML config."""

from __future__ import annotations

import configparser
import io
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Protocol

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Isolated, Options, Step, bounded
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site, Syntax
from lintfront.errors import LintfrontError
from lintfront.text import Source, Span
from lintfront.tools import globs, timed_regex
from lintfront.tools.config_files import PYPROJECT, Key
from lintfront.tools.documents import DataFile, read_document

_FLAGS = Vocabulary(
    "`tox run --help`, 4.71",
    read="-e= -c= --conf= -m* -f* --version -n --notest -l --listenvs -a --listenvs-all --showconfig",
    harmless="--colored= --develop --discover* --fail-fast --hashseed= --installpkg= --list-dependencies -o "
    "--no-list-dependencies --no-provision -p* --parallel* --parallel-live --parallel-no-spinner -q --quiet -r "
    "--recreate --result-json= -s* --skip-missing-interpreters* --skip-pkg-install -v --verbose --workdir=",
    variables="TOX_(OVERRIDE|SKIP_ENV|FACTORS|LABELS|CONFIG_FILE|ROOT_DIR)",
)
_KEYS = Vocabulary(
    "`tox config`, 4.71, where a name may also be written without its underscores",
    read="base changedir commands commandspost commandspre dependencygroups deps extras ignoreoutcome labels runner "
    "setenv",
    harmless="allowlistexternals alwayscopy argsarepaths basepython constrainpackagedeps constraints depends "
    "description download envdir failfast ignoreerrors installcommand listdependenciescommand package "
    "parallelshowoutput passenv pippre recreate sitepackages skipinstall skipmissinginterpreters skipsdist "
    "systemsitepackages usedevelop whitelistexternals wheelbuildenv",
)
_COMMANDS = ("commands_pre", "commands", "commands_post")
_NOT_RUNNING = {"config", "c", "list", "l", "devenv", "d", "depends", "de", "exec", "e", "quickstart", "q", "schema"}
_INNERMOST = re.compile(r"\{([^{}]*)\}")
_REFERENCE = re.compile(r"\{\[([^\]]+)\]([\w-]+)\}")
_GITHUB_PLUGIN = re.compile(r"(?ms)^\[(?:tool\.tox\.)?gh(?:-actions|\.python)?\].*?(?=^\[|\Z)")
_MOST_NESTED = 8
_Lines = list[tuple[str, Site]]


class _Settings(Protocol):
    def core(self, *names: str) -> _Lines: ...
    def of(self, environment: str, *names: str) -> _Lines: ...
    def keys(self, environment: str) -> set[str]: ...
    def environments(self) -> list[str]: ...


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    if options.has("--version", "-n", "--notest", "-l", "--listenvs", "-a", "--listenvs-all", "--showconfig"):
        return
    if _NOT_RUNNING & set(options.before_dashes[:1]):
        return
    place = command.path(options.last("-c", "--conf") or ".")
    names = [place.name] if place.suffix else ["tox.ini", "setup.cfg", PYPROJECT, "tox.toml"]
    start = command.inside(place.parent if place.suffix else place)
    for source in filter(None, map(start.read_nearest, names)):
        inside = start.inside(source.path.parent)
        if settings := _read(source, inside, options.after_dashes):
            yield from options.doubts_about(source)
            selected = _selected(settings, options, command.variables.get("TOXENV")) + ["py"] * (EVERY in command.words)
            is_named = options.has("-e", "-m", "-f") or "TOXENV" in command.variables
            mapped = None if is_named else _GITHUB_PLUGIN.search(source.text)
            # Hundreds of environments may differ only in their Python and their dependencies.
            for name in {_work_of(settings, name): name for name in selected}.values():
                is_left_out = mapped and not any(factor in mapped[0] for factor in name.split("-"))
                text = f"leaves the choice to a plugin of tox, which is assumed to run `{name}`"
                yield Isolated(list(_environment(settings, name, inside.doubting(text) if is_left_out else inside)))
            return


def _work_of(settings: _Settings, name: str) -> object:
    return *settings.of(name, "commands"), *(site for _, site in settings.of(name, "change_dir", "changedir"))


def _read(source: Source, command: Command, posargs: Sequence[str]) -> _Settings | None:
    text = source.text
    if source.path.suffix == ".toml":
        document, key = read_document(source), ("tool", "tox") if source.path.name == PYPROJECT else ()
        if not (text := "".join(document.strings(*key, "legacy_tox_ini"))):
            return _Toml(document, key, command, posargs) if document.table(*key) else None
    file = _read_ini(text, source)
    return _Ini(file, command, posargs) if file.is_for_tox else None


def _selected(settings: _Settings, options: Options, variable: str | None) -> list[str]:
    if labels := list(filter(None, options.all("-m"))):
        listed = (text.partition("=") for text, _ in settings.core("labels"))
        named = _names([names for label, _, names in listed if label.strip() in labels])
        return named + [each for each in settings.environments() if set(labels) & set(_texts(settings, each, "labels"))]
    if (named := _names(options.all("-e") or [variable or ""])) and named not in (["ALL"], [EVERY]):
        return named
    default = _names([text for text, _ in settings.core("env_list", "envlist")])
    if named:
        return default + settings.environments() or ["py"]
    # Those after one `-f` must all be there. An empty value starts each `-f`.
    if given := " ".join(options.all("-f")):
        groups = [set(each.replace("-", " ").split()) for each in re.split(",|  ", given)]
        names = dict.fromkeys(default + settings.environments())
        return [name for name in names if any(group <= set(name.split("-")) for group in groups)]
    return default or ["py"]


def _names(lists: Sequence[str]) -> list[str]:
    """`py{311,312}, lint` names three."""
    names = (name for each in lists for name in globs.alternatives("{" + re.sub(r"\s", "", each) + "}"))
    return list(dict.fromkeys(filter(None, names)))


def _texts(settings: _Settings, environment: str, *names: str) -> list[str]:
    return [text for text, _ in settings.of(environment, *names)]


def _environment(settings: _Settings, name: str, command: Command) -> Iterator[Step]:
    if "uv-venv-lock-runner" in _texts(settings, name, "runner"):
        yield command.running("uv", "sync")
    elif settings.of(name, "extras", "dependency_groups"):
        yield from installs.declared_for(command)
    for text, place in settings.of(name, "deps"):
        words = text.split() if text.startswith("-") else [text]
        yield from installs.steps(command.at(place).running("pip", "install", *words))
    variables = (text.partition("=") for text in _texts(settings, name, "set_env", "setenv"))
    start = command.setting({variable.strip(): value.strip() for variable, _, value in variables})
    start = start.inside("".join(_texts(settings, name, "change_dir", "changedir")))
    start = start.tolerated("true" in map(str.lower, _texts(settings, name, "ignore_outcome")))
    for key in sorted(each for each in settings.keys(name) if each.replace("_", "") not in _KEYS.names):
        for text, site in settings.of(name, key)[:1]:
            # A key of the project's own is a variable, if something refers to it.
            is_harmless = f"]{key}}}" in site.source.text or (key == "platform" and timed_regex.search(text, "linux"))
            start = start if is_harmless else _KEYS.check(start, [key], site)
    for text, place in (line for key in _COMMANDS for line in settings.of(name, key)):
        own = _KEYS.check(start, re.findall("^!", text), place).tolerated(text.startswith("-"))
        yield from commands_in(text.lstrip("-! "), own.at(place.after("-! ")))


def _builtin(name: str, environment: str, command: Command, posargs: Sequence[str]) -> str:
    """The value of a `{substitution}` that needs no other setting."""
    kind, _, default = name.partition(":")
    if kind == "posargs":
        return shlex.join(posargs) or default
    if kind == "env":
        variable, _, default = default.partition(":")
        return command.variables.get(variable, default)
    root = command.cwd.as_posix()
    known = {"toxinidir": root, "toxroot": root, "envpython": "python", "envname": environment, "/": "/"}
    return known.get(name.replace("_", ""), UNKNOWN)


@dataclass(frozen=True)
class _Line:
    conditions: list[list[str]]
    """The line applies to an environment that has all the factors of any of these."""
    text: str
    place: Site

    def applies(self, factors: Collection[str]) -> bool:
        return any(
            all((each.lstrip("!") in factors) != each.startswith("!") for each in group) for group in self.conditions
        )


class _IniFile:
    """What is the same for every command. A big project starts tox hundreds of times, on thousands of lines."""

    def __init__(self, text: str, source: Source) -> None:
        self._source = source
        self.parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
        try:
            self.parser.read_file(io.StringIO(text, newline=None))
        except configparser.Error as error:
            raise LintfrontError(f"cannot parse {source.path}: {error.message.splitlines()[0]}") from error
        prefixed = (section for section in self.parser if section.startswith("testenv:"))
        self.sections = {name: section for section in prefixed for name in _names([section.partition(":")[2]])}
        self.is_for_tox = bool(self.sections or {"tox", "tox:tox", "testenv"} & set(self.parser))
        self._written, self.lines = cache(self._parse), cache(self._applying)

    def _applying(self, section: str, name: str, environment: str) -> list[_Line]:
        factors = environment.split("-")
        return [line for line in self._written(section, name) if line.applies(factors)]

    def _parse(self, section: str, name: str) -> list[_Line]:
        whole, lines = self._source.text, []
        setting = re.compile(rf"(?m)^[ \t]*{re.escape(name)}[ \t]*[=:]").search(whole, whole.find(f"[{section}]"))
        offset = setting.end() if setting else 0
        for written in filter(None, re.split(r"(?<!\\)\n", self.parser.get(section, name, fallback=""))):
            condition = re.match(r"([\w.!{}-]+(?:,+\s*[\w.!{}-]+)*):\s+", written)
            start = condition.end() if condition else 0
            spelling = re.compile(r"(?m)(?:^|(?<=[=:]))[ \t]*(" + r"\s+".join(map(re.escape, written.split())) + ")")
            found = spelling.search(whole, offset)
            span = Span(found.start(1) + start, found.end()) if found else Span(offset, offset)
            text, offset = written[start:].replace("\\\n", " ").replace(" []", " {posargs}"), span.end
            conditions = [each.split("-") for each in _names([condition[1]])] if condition else [[]]
            lines.append(_Line(conditions, text, Site.of_span(self._source, span, Syntax.TOX)))
        return lines


_read_ini = lru_cache(maxsize=16)(_IniFile)


@dataclass(frozen=True)
class _Ini:
    file: _IniFile
    command: Command
    posargs: Sequence[str]

    def core(self, *names: str) -> _Lines:
        return self._first(["tox", "tox:tox"], names, "")

    def of(self, environment: str, *names: str) -> _Lines:
        return self._first(self._sections(environment), names, environment)

    def keys(self, environment: str) -> set[str]:
        parser = self.file.parser
        return {key for section in self._sections(environment) if section in parser for key in parser[section]}

    def _sections(self, environment: str) -> list[str]:
        own = self.file.sections.get(environment, "testenv")
        bases = [self.file.sections.get(text, text) for text, _ in self._first([own], ["base"], environment)]
        return [own, *bases, "testenv"]

    def environments(self) -> list[str]:
        return list(self.file.sections)

    def _first(self, sections: Sequence[str], names: Sequence[str], environment: str) -> _Lines:
        found = (
            (section, name) for section in sections for name in names if self.file.parser.has_option(section, name)
        )
        return next((self._lines(*each, environment, _MOST_NESTED) for each in found), [])

    def _lines(self, section: str, name: str, environment: str, depth: int) -> _Lines:
        def substitute(found: re.Match[str]) -> str:
            if other := _REFERENCE.fullmatch(found[0]):
                return " ".join(text for text, _ in self._lines(other[1], other[2], environment, depth - 1))
            return _builtin(found[1], environment, self.command, self.posargs)

        lines: _Lines = []
        for line in self.file.lines(section, name, environment) if depth else ():
            self.command.budget.spend(_MOST_NESTED - depth)
            text = line.text
            if whole := _REFERENCE.fullmatch(text):
                lines += self._lines(whole[1], whole[2], environment, depth - 1)
                continue
            for _ in range(_MOST_NESTED if environment and "{" in text else 0):
                text = bounded(_INNERMOST.sub(substitute, text))
            lines.append((text, line.place))
        return lines


@dataclass(frozen=True)
class _Toml:
    document: DataFile
    key: Key
    command: Command
    posargs: Sequence[str]

    def core(self, *names: str) -> _Lines:
        return self._first([self.key], names, "")

    def of(self, environment: str, *names: str) -> _Lines:
        return self._first(self._tables(environment), names, environment)

    def keys(self, environment: str) -> set[str]:
        return {key for table in self._tables(environment) for key in self.document.table(*table)}

    def _tables(self, environment: str) -> list[Key]:
        names = [environment, *self.document.strings(*self.key, "env", environment, "base")]
        return [*((*self.key, "env", name) for name in names), (*self.key, "env_run_base")]

    def environments(self) -> list[str]:
        return list(self.document.table(*self.key, "env"))

    def _first(self, tables: Sequence[Key], names: Sequence[str], environment: str) -> _Lines:
        keys = ((*table, name) for table in tables for name in names)
        if (key := next((key for key in keys if self.document.get(*key) is not None), None)) is None:
            return []
        place = partial(Site.of_value, self.document)
        if table := self.document.table(*key):
            return [(f"{name}={','.join(self.document.strings(*key, name))}", place(*key, name)) for name in table]
        return [(self._text(each, environment), place(*each)) for each in self.document.keys_of_items(*key)]

    def _text(self, key: Key, environment: str) -> str:
        """As the INI format would have it."""
        self.command.budget.spend()
        value = self.document.get(*key)
        if isinstance(value, list):
            return " ".join(self._text(each, environment) for each in self.document.keys_of_items(*key))
        if isinstance(value, dict) and value.get("replace") == "ref":
            strings = self.document.strings
            other: Key = (*strings(*key, "of"),) or (*self.key, "env", *strings(*key, "env"), *strings(*key, "key"))
            return " ".join(strings(*other)) or UNKNOWN
        if isinstance(value, dict):
            is_posargs = value.get("replace") == "posargs"
            return shlex.join(self.posargs or self.document.strings(*key, "default")) if is_posargs else UNKNOWN
        text = _REFERENCE.sub(self._referred, str(value))
        return _INNERMOST.sub(lambda found: _builtin(found[1], environment, self.command, self.posargs), text)

    def _referred(self, reference: re.Match[str]) -> str:
        return " ".join(self.document.strings(*reference[1].split("."), reference[2])) or UNKNOWN
