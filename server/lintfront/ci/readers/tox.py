"""Tox: what the environments that a command selects install and run, from an INI or a TOML config."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Isolated, Step, pasted, with_fields
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Options, Vocabulary
from lintfront.ci.sites import Site, Syntax
from lintfront.text import Source, Span
from lintfront.tools import globs, timed_regex
from lintfront.tools.config_files import PYPROJECT, parse_ini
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
    "`tox config`, 4.71, without the underscores, which tox also reads",
    read="base changedir commands commandspost commandspre dependencygroups deps extras ignoreoutcome labels runner "
    "setenv",
    harmless="allowlistexternals alwayscopy argsarepaths basepython constrainpackagedeps constraints depends "
    "description download envdir failfast ignoreerrors installcommand listdependenciescommand package "
    "parallelshowoutput passenv pippre recreate sitepackages skipinstall skipmissinginterpreters skipsdist "
    "systemsitepackages usedevelop whitelistexternals wheelbuildenv",
)
_COMMANDS = ("commandspre", "commands", "commandspost")
_NOT_RUNNING = {"config", "c", "list", "l", "devenv", "d", "depends", "de", "exec", "e", "quickstart", "q", "schema"}
_REFERENCE = re.compile(r"\{\[([^\]]+)\]([\w-]+)\}")
_GITHUB_PLUGIN = re.compile(r"(?ms)^\[(?:tool\.tox\.)?gh(?:-actions|\.python)?\].*?(?=^\[|\Z)")


class _Line(NamedTuple):
    text: str
    site: Site
    conditions: tuple[list[str], ...] = ([],)
    """It applies to an environment that has all the factors of any of these."""


_Sections = dict[str, dict[str, Callable[[], list[_Line]]]]
"""A config as the INI format has it. A setting is parsed when it is asked for, since big projects have thousands."""


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    if options.has("--version", "-n", "--notest", "-l", "--listenvs", "-a", "--listenvs-all", "--showconfig"):
        return
    if _NOT_RUNNING & set(options.before_dashes[:1]):
        return
    place = command.path(options.last("-c", "--conf") or ".")
    is_file = place.suffix in (".ini", ".cfg", ".toml") and options.has("-c", "--conf")
    names = [place.name] if is_file else ["tox.ini", "setup.cfg", PYPROJECT, "tox.toml"]
    start = command.inside(place.parent if is_file else place)
    for source in filter(None, map(start.read_nearest, names)):
        inside = start.inside(source.path.parent)
        if (sections := _sections(source)) and any(name.startswith(("tox", "testenv")) for name in sections):
            yield from options.doubts_about(source)
            settings = _Settings(sections, inside, options.after_dashes)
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
    commands, folders = settings.of(name, "commands"), settings.of(name, "changedir")
    return *(line[:2] for line in commands), *(line.site for line in folders)


def _selected(settings: _Settings, options: Options, variable: str | None) -> list[str]:
    if labels := set(options.all("-m")) - {""}:
        listed = (line.text.partition("=") for line in settings.lines(["tox"], "labels", ""))
        named = _names([names for label, _, names in listed if label.strip() in labels])
        return named + [each for each in settings.environments if labels & set(settings.texts(each, "labels"))]
    if (named := _names(options.all("-e") or [variable or ""])) and named not in (["ALL"], [EVERY]):
        return named
    default = _names([line.text for line in settings.lines(["tox", "tox:tox"], "envlist", "")])
    # Those after one `-f` must all be there. An empty value starts each `-f`.
    groups = [set(each.replace("-", " ").split()) for each in re.split(",|  ", " ".join(options.all("-f")))]
    names = dict.fromkeys([*default, *settings.environments] if named or options.has("-f") else default)
    return [name for name in names or ["py"] if any(group <= set(name.split("-")) for group in groups)]


def _names(lists: Sequence[str]) -> list[str]:
    """`py{311,312}, lint` names three."""
    names = (name for each in lists for name in globs.alternatives("{" + re.sub(r"\s", "", each) + "}"))
    return list(dict.fromkeys(filter(None, names)))


def _environment(settings: _Settings, name: str, command: Command) -> Iterator[Step]:
    if "uv-venv-lock-runner" in settings.texts(name, "runner"):
        yield command.running("uv", "sync")
    elif settings.of(name, "extras") or settings.of(name, "dependencygroups"):
        yield from installs.declared_for(command)
    for text, site, _ in settings.of(name, "deps"):
        words = text.split() if text.startswith("-") else [text]
        yield from installs.steps(command.at(site).running("pip", "install", *words))
    variables = (text.partition("=") for text in settings.texts(name, "setenv"))
    start = command.setting({variable.strip(): value.strip() for variable, _, value in variables})
    start = start.inside("".join(settings.texts(name, "changedir")))
    start = start.tolerated("true" in map(str.lower, settings.texts(name, "ignoreoutcome")))
    for key in sorted({key for each in settings.lineage(name) for key in settings.sections[each]} - _KEYS.names):
        for text, site, _ in settings.of(name, key)[:1]:
            # A key of the project's own is a variable, if something refers to it.
            is_variable = f"]{key}}}" in site.source.text.replace("_", "")
            if not is_variable and not (key == "platform" and timed_regex.search(text, "linux")):
                start = _KEYS.check(start, [key], site)
    for text, site, _ in (line for key in _COMMANDS for line in settings.of(name, key)):
        own = _KEYS.check(start, re.findall("^!", text), site).tolerated(text.startswith("-"))
        yield from commands_in(text.lstrip("-! "), own.at(site.after("-! ")))


class _Settings:
    def __init__(self, sections: _Sections, command: Command, posargs: Sequence[str]) -> None:
        self.sections, self._command, self._posargs = sections, command, posargs
        prefixed = (section for section in sections if section.startswith("testenv:"))
        self.environments = {name: section for section in prefixed for name in _names([section.partition(":")[2]])}

    def lineage(self, environment: str) -> list[str]:
        own = self.environments.get(environment, "testenv")
        bases = [self.environments.get(line.text, line.text) for line in self.lines([own], "base", environment)]
        return [section for section in (own, *bases, "testenv") if section in self.sections]

    def of(self, environment: str, name: str) -> list[_Line]:
        return self.lines(self.lineage(environment), name, environment)

    def texts(self, environment: str, name: str) -> list[str]:
        return [line.text for line in self.of(environment, name)]

    def lines(self, sections: Sequence[str], name: str, environment: str, depth: int = 0) -> list[_Line]:
        """Of the first section that has the setting, with their substitutions made."""

        def referred(reference: re.Match[str]) -> list[_Line]:
            return self.lines([reference[1]], reference[2].replace("_", ""), environment, depth + 1)

        def field(name: str) -> str:
            if other := _REFERENCE.fullmatch(f"{{{name}}}"):
                return " ".join(line.text for line in referred(other))
            root = pasted(self._command.cwd)
            known = {"toxinidir": root, "toxroot": root, "envpython": "python", "envname": environment, "/": "/"}
            return known.get(name.replace("_", ""), UNKNOWN)

        parse = next(filter(None, (self.sections.get(each, {}).get(name) for each in sections)), list)
        factors, lines = environment.split("-"), list[_Line]()
        for text, site, conditions in parse():
            self._command.budget.spend(depth)
            if not any(all((it.lstrip("!") in factors) != it.startswith("!") for it in each) for each in conditions):
                continue
            if whole := _REFERENCE.fullmatch(text):
                lines += referred(whole)
            else:
                filled = with_fields(text, self._command, self._posargs, field) if environment else text
                lines.append(_Line(filled, site))
        return lines


@lru_cache(maxsize=16)
def _sections(source: Source) -> _Sections:
    text = source.text
    if source.path.suffix == ".toml":
        top = read_document(source).at(*("tool", "tox") if source.path.name == PYPROJECT else ())
        if not (text := top.text("legacy_tox_ini")):
            tables = {"tox": top, "testenv": top.at("env_run_base"), **_tables(top)}
            tables |= {f"testenv:{name}": table for name, table in top.entries("env").items()}
            return {name: _lazily(_toml_lines, table.entries()) for name, table in tables.items() if table.table()}
    sections = parse_ini(source.with_text(text), inline_comment_prefixes=("#",))
    return {name: _lazily(partial(_ini_lines, source, name), own) for name, own in sections.items()}


def _lazily(parse: Callable[[str, Any], list[_Line]], settings: dict[str, Any]) -> dict[str, Callable[[], list[_Line]]]:
    return {name.replace("_", ""): cache(partial(parse, name, value)) for name, value in settings.items()}


def _ini_lines(source: Source, section: str, name: str, value: str) -> list[_Line]:
    whole, lines = source.text, []
    setting = re.compile(rf"(?m)^[ \t]*{re.escape(name)}[ \t]*[=:]").search(whole, whole.find(f"[{section}]"))
    offset = setting.end() if setting else 0
    for written in filter(None, re.split(r"(?<!\\)\n", value)):
        condition = re.match(r"([\w.!{}-]+(?:,+\s*[\w.!{}-]+)*):\s+", written)
        start = condition.end() if condition else 0
        spelling = re.compile(r"(?m)(?:^|(?<=[=:]))[ \t]*(" + r"\s+".join(map(re.escape, written.split())) + ")")
        found = spelling.search(whole, offset)
        span = Span(found.start(1) + start, found.end()) if found else Span(offset, offset)
        text, offset = written[start:].replace("\\\n", " ").replace(" []", " {posargs}"), span.end
        conditions = tuple(each.split("-") for each in _names([condition[1]])) if condition else ([],)
        lines.append(_Line(text, Site.of_span(source, span, Syntax.TOX), conditions))
    return lines


def _tables(table: DataFile) -> dict[str, DataFile]:
    """Those inside it, by the dotted names that references use."""
    inner = [each for each in table.entries().values() if each.table()]
    return {".".join(map(str, table.key)): table, **{name: it for each in inner for name, it in _tables(each).items()}}


def _toml_lines(_: str, value: DataFile) -> list[_Line]:
    if value.table() and not value.get("replace"):
        return [_Line(f"{name}={','.join(it.strings())}", Site.of_value(it)) for name, it in value.entries().items()]
    return [_Line(_as_ini(item), Site.of_value(item)) for item in value.items()]


def _as_ini(value: DataFile) -> str:
    match value.data:
        case list():
            return " ".join(map(_as_ini, value.items()))
        case {"replace": "ref"}:
            *table, name = value.strings("of") or [f"testenv:{value.text('env')}", value.text("key")]
            return f"{{[{'.'.join(table)}]{name}}}"
        case {"replace": "posargs"}:
            return f"{{posargs:{shlex.join(value.strings('default'))}}}"
    return UNKNOWN if isinstance(value.data, dict) else str(value.data)
