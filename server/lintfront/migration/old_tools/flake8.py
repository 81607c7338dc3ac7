"""Flake8's options and comments, as ruff's."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lintfront.findings import Finding
from lintfront.migration.ignores.declared import selects
from lintfront.migration.old_tools.catalog import FLAKE8, OldTool, pairs
from lintfront.migration.old_tools.inventory import Use, declared_requirements
from lintfront.migration.old_tools.options import Carried, ToolOptions
from lintfront.semantics.source.directives import in_comment
from lintfront.semantics.source.lexing import STRING
from lintfront.text import Source
from lintfront.tools.documents import read_document


class _Family(NamedTuple):
    """The rules of one plugin, with the prefix of their codes in flake8 and in ruff."""

    old: str
    new: str


_BUILT_IN = (_Family("E", "E"), _Family("F", "F"), _Family("W", "W"))
_COMPLEXITY = _Family("C90", "C90")
# Those whose prefix ruff has kept, without the `flake8-` of their names.
_KEPT_PREFIXES = """
    2020=YTT annotations=ANN async=ASYNC bandit=S boolean-trap=FBT bugbear=B0 builtins=A comprehensions=C4
    datetimez=DTZ debugger=T10 django=DJ docstrings=D errmsg=EM executable=EXE future-annotations=FA
    implicit-str-concat=ISC isort=I00 logging=LOG logging-format=G no-pep420=INP pie=PIE print=T20 pytest-style=PT
    quotes=Q simplify=SIM
"""
_PLUGINS = {
    **{f"flake8-{name}": _Family(prefix, prefix) for name, prefix in pairs(_KEPT_PREFIXES)},
    "flake8-blind-except": _Family("B902", "BLE001"),
    "flake8-commas": _Family("C81", "COM81"),
    "flake8-eradicate": _Family("E800", "ERA001"),
    "flake8-import-order": _Family("I100", "I001"),
    "flake8-pyi": _Family("Y", "PYI"),
    "flake8-return": _Family("R5", "RET5"),
    "flake8-tidy-imports": _Family("I25", "TID25"),
    "flake8-unused-arguments": _Family("U10", "ARG00"),
    "flake8-use-pathlib": _Family("PL1", "PTH1"),
    "pandas-vet": _Family("PD", "PD"),
    "pep8-naming": _Family("N", "N"),
}
# Bugbear's B9 rules are off unless they are selected.
_OPT_IN = (_Family("B9", "B9"),)
_NEEDLESS_PLUGINS = {"flake8-black", "flake8-pyproject", "flake8-polyfill", "flake8-colors"}
_PLUGIN = re.compile(r"flake8-.+|pep8-naming|pandas-vet|hacking|darglint2?|pydoclint|dlint|wemake-python-styleguide")
_OPTIONS: dict[str, tuple[str, type]] = {
    "application-import-names": ("lint.isort.known-first-party", list),
    "builtins": ("builtins", list),
    "max-complexity": ("lint.mccabe.max-complexity", int),
    "max-doc-length": ("lint.pycodestyle.max-doc-length", int),
    "extend-immutable-calls": ("lint.flake8-bugbear.extend-immutable-calls", list),
    "classmethod-decorators": ("lint.pep8-naming.classmethod-decorators", list),
    "ignore-names": ("lint.pep8-naming.ignore-names", list),
}


def installed_plugins(flake8: Use) -> list[str]:
    """A published hook has an environment of its own. Where none is seen, any list of requirements may install them."""
    installed = flake8.invocation.requirements if flake8.invocation else ()
    site = flake8.invocation.site if flake8.invocation and flake8.is_hook else None
    if site and read_document(site.source).get(*site.key[:2], "repo") != "local":
        installed = tuple(each for each in installed if each.site.path == site.path)
    elif all(each.name != FLAKE8.name for each in installed):
        installed += tuple(declared_requirements(flake8.codebase, flake8.codebase.decider))
    names = dict.fromkeys([*(each.name for each in installed), *flake8.options.words("plugins")])
    return [name for name in names if _PLUGIN.fullmatch(name)]


def unreplaced_plugins(flake8: Use, codes: Collection[str]) -> Iterator[str]:
    """Those that are on, and of which ruff checks nothing with these rules."""
    chosen = tuple(flake8.options.words("select", "extend-select"))
    for name in set(installed_plugins(flake8)) - _NEEDLESS_PLUGINS:
        old, new = _PLUGINS.get(name, ("", ""))
        is_used = not old or is_on(flake8.options, old) or any(each.startswith(old) for each in chosen)
        if is_used and not (new and any(selects(new, code) for code in codes)):
            yield name
    config = flake8.options.config and flake8.files.source(flake8.options.config)
    if config and "[flake8:local-plugins]" in config.text:
        yield "a local plugin"


def length_limit(options: ToolOptions) -> int | None:
    """The longest line that passes. Bugbear's B950 allows a tenth more than E501."""
    length, chosen = options.number("max-line-length") or 79, options.words("select", "extend-select")
    has_b950 = not {"B9", "B95", "B950"}.isdisjoint(chosen) and is_on(options, "B950")
    return length if is_on(options, "E501") else int(length * 1.1) if has_b950 else None


def is_on(options: ToolOptions, code: str) -> bool:
    """For a rule that is on by default. The longest prefix wins."""
    chosen = [*options.words("select", "extend-select"), *([] if "select" in options.values else [code[0]])]
    ignored = options.words("ignore", "extend-ignore")
    on, off = (max(map(len, filter(code.startswith, prefixes)), default=0) for prefixes in (chosen, ignored))
    return on > off


def silenced_in_strings(source: Source, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Flake8 takes a `# noqa` inside a string of several lines. Ruff wants it after the string."""
    if not any(each.noqa_row not in (None, source.row(each.span.start)) for each in findings):
        return
    spans = (found.span() for found in re.finditer(rf"{STRING}|#.*?$", source.code, re.DOTALL | re.MULTILINE))
    rows = {span: [source.row(offset) for offset in span] for span in spans}
    strings = {last: source.code[slice(*span)] for span, (first, last) in rows.items() if first < last}
    for finding in findings:
        lines = strings.get(finding.noqa_row or 0, "").splitlines()
        found = (each for line in lines for each in in_comment(line.rstrip("'\"")) if each.is_noqa)
        if any(finding.code.startswith(each.names or "") for each in found):
            yield finding


def carry_flake8(
    tool: OldTool, options: ToolOptions, plugins: Collection[str], known: Collection[str], carried: Carried
) -> list[str]:
    """Or pycodestyle's. Returns the selectors, for the `known` codes of ruff's stable rules."""
    chosen = options.words("select", "extend-select")
    unknown = [name for name in dict.fromkeys(plugins) if name not in _PLUGINS and name not in _NEEDLESS_PLUGINS]
    carried.lost += [f"the plugin {name}, for which flake8 will stay" for name in unknown]
    if "flake8-import-order" in plugins:
        carried.lost.append("the style of flake8-import-order: ruff sorts imports as isort does")
        # They would fight for as long as flake8 stays.
        plugins = [name for name in plugins if name != "flake8-import-order" or not unknown]
    families = [each for each in _BUILT_IN if tool is FLAKE8 or each.old != "F"]
    families += [_PLUGINS[name] for name in plugins if name in _PLUGINS]
    families += [_COMPLEXITY] if options.number("max-complexity") is not None else []
    defaults = [] if "select" in options.values else [family.old for family in families]
    families += [each for each in (*_PLUGINS.values(), *_OPT_IN) if any(_names(code, each) for code in chosen)]

    def translated(codes: Sequence[str]) -> list[str]:
        found = (new for code in codes for new in _in_ruff(code, families))
        return [new for new in dict.fromkeys(found) if any(selects(new, code) for code in known)]

    select, ignored = translated([*defaults, *chosen]), options.words("ignore", "extend-ignore")
    ignore = [code for code in translated(ignored) if any(selects(prefix, code) for prefix in select)]
    if "B0" in select and "B0" not in ignore:
        ignore += [] if "B9" in select else ["B9"]
        select = ["B" if code == "B0" else code for code in select if code != "B9"]
    if length_limit(options) and not is_on(options, "E501"):
        select, ignore = [*select, "E501"], [code for code in ignore if code != "E501"]
        chosen = [code for code in chosen if code != "B950"]
    carried.extend("lint.ignore", (code for code in ignore if code not in select))
    for glob, codes in _per_file_ignores(options.words("per-file-ignores")):
        carried.ignore_in(glob, translated(["E501" if code == "B950" else code for code in codes]))
    carried.copy(options, _OPTIONS)
    if any(selects("D", code) for code in select) and (style := options.text("docstring-convention")) != "all":
        carried.settings["lint.pydocstyle.convention"] = style or "pep257"

    for verb, codes in (("selects", chosen), ("ignores", ignored)):
        if missing := [code for code in codes if not translated([code]) and not any(selects(code, x) for x in known)]:
            carried.lost.append(f"{', '.join(missing)}, which flake8 {verb}: ruff has no stable rule for that")
    return [code for code in select if code not in ignore]


def _names(code: str, family: _Family) -> bool:
    """Does the code show that the plugin is meant? `C` and `E` are flake8's own."""
    return selects(family.old, code) or (code == "B" and family.old == "B0")


def _in_ruff(code: str, families: Sequence[_Family]) -> Iterator[str]:
    for family in families:
        if family.old.startswith(code) and (family not in _OPT_IN or code == family.old):
            yield family.new
        elif selects(family.old, code):
            yield family.new + code.removeprefix(family.old)


def _per_file_ignores(words: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """From `a.py b.py: E1, E2  c.py:F401`."""
    for found in re.finditer(r"([^:]+):((?: ?[A-Z]+[0-9]*(?= |$))*)", " ".join(words)):
        yield from ((glob, found[2].split()) for glob in found[1].split())
