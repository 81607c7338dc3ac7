"""Pylint's messages and limits, as ruff's."""

from __future__ import annotations

from collections.abc import Collection, Set
from pathlib import Path

from lintfront.migration.old_tools.inventory import Use
from lintfront.migration.old_tools.options import Carried, ToolOptions
from lintfront.semantics.source.directives import directives
from lintfront.tools import globs

# Each with its id, and ruff's code unless that is the id after `PL`. Only those that mean much the same in both.
_TABLE = """
    line-too-long C0301 E501, trailing-whitespace C0303 W291, missing-final-newline C0304 W292, multiple-imports C0410
    E401, multiple-statements C0321 E701, singleton-comparison C0121 E711, unnecessary-lambda-assignment C3001 E731,
    single-string-used-for-slots C0205, consider-using-dict-items C0206, use-sequence-for-iteration C0208,
    useless-import-alias C0414, import-outside-toplevel C0415, use-implicit-booleaness-not-len C1802, non-ascii-name
    C2401, unnecessary-direct-lambda-call C3002, init-is-generator E0100, return-in-init E0101, function-redefined E0102
    F811, nonlocal-and-global E0115, nonlocal-without-binding E0117, used-prior-global-declaration E0118,
    assigning-non-slot E0237, duplicate-bases E0241, unexpected-special-method-signature E0302, undefined-variable E0602
    F821, undefined-all-variable E0603 F822, invalid-all-object E0604, invalid-all-format E0605, potential-index-error
    E0643, misplaced-bare-raise E0704, notimplemented-raised E0711 F901, repeated-keyword E1132, await-outside-async
    E1142, logging-too-many-args E1205, logging-too-few-args E1206, bad-format-character E1300, bad-string-format-type
    E1307, bad-str-strip-call E1310, invalid-envvar-value E1507, bidirectional-unicode E2502, literal-comparison R0123
    F632, comparison-with-itself R0124, comparison-of-constants R0133, useless-object-inheritance R0205 UP004,
    property-with-parameters R0206, consider-using-from-import R0402, too-many-public-methods R0904,
    too-many-return-statements R0911, too-many-branches R0912, too-many-arguments R0913, too-many-locals R0914,
    too-many-statements R0915, too-many-boolean-expressions R0916, too-many-positional-arguments R0917,
    too-many-nested-blocks R1702, redefined-argument-from-local R1704, useless-return R1711, super-with-arguments R1725
    UP008, consider-using-sys-exit R1722, unnecessary-dict-index-lookup R1733, unnecessary-list-index-lookup R1736,
    dangerous-default-value W0102 B006, duplicate-key W0109 F601, useless-else-on-loop W0120, exec-used W0122 S102,
    eval-used W0123 S307, self-assigning-variable W0127, assert-on-string-literal W0129, pointless-exception-statement
    W0133, nan-comparison W0177, assert-on-tuple W0199 F631, bad-staticmethod-argument W0211, super-without-brackets
    W0245, wildcard-import W0401 F403, import-self W0406, global-variable-not-assigned W0602, global-statement W0603,
    global-at-module-level W0604, unused-import W0611 F401, unused-variable W0612 F841, cell-var-from-loop W0640 B023,
    bare-except W0702 E722, raise-missing-from W0707 B904, binary-op-exception W0711, logging-not-lazy W1201 G002,
    logging-format-interpolation W1202 G001, logging-fstring-interpolation W1203 G004, f-string-without-interpolation
    W1309 F541, anomalous-backslash-in-string W1401 W605, bad-open-mode W1501, invalid-envvar-default W1508,
    subprocess-popen-preexec-fn W1509, subprocess-run-check W1510, forgotten-debug-statement W1515 T100,
    useless-with-lock W2101, nested-min-max W3301
"""
_MESSAGES = {
    (name, number): "".join(code) or f"PL{number}" for name, number, *code in map(str.split, _TABLE.split(","))
}
_LIMITS: dict[str, tuple[str, type]] = {
    "max-positional-arguments": ("lint.pylint.max-positional-args", int),
    **{f"max-{each}": (f"lint.pylint.max-{each}", int) for each in ("args", "branches", "returns", "statements")},
    "additional-builtins": ("builtins", list),
}


def enabled_messages(options: ToolOptions) -> dict[tuple[str, str], str]:
    """Ruff's code for each, by pylint's name and id."""
    on, off = options.words("enable"), options.words("disable") + [*"CRW"] * options.flag("errors-only")
    return {each: code for each, code in _MESSAGES.items() if _closeness(each, on) >= _closeness(each, off)}


def checks_more(options: ToolOptions, known: Collection[str]) -> bool:
    """Than these rules of ruff do. It does, unless it is told to check only such messages."""
    replaced = {word for each, code in _MESSAGES.items() if code in known for word in each}
    return "all" not in options.words("disable") or not replaced.issuperset(options.words("enable"))


def carry_pylint(pylint: Use, folder: Path, paths: Set[Path], known: Collection[str], carried: Carried) -> list[str]:
    """For the config in the folder, which governs the paths. Returns the codes to select, out of the `known` ones."""
    options = pylint.options
    if "max-args" in options.values and "PLR0917" in known:
        options.values.setdefault("max-positional-arguments", 5)  # Ruff would take it from `max-args`.
    carried.copy(options, _LIMITS)
    enabled = {each: code for each, code in enabled_messages(options).items() if code in known}
    carried.ignore_in("__init__.py", {"F401"} & {*enabled.values()} if not options.flag("init-import") else [])
    # Ruff doesn't read `# pylint: disable`, and would fix what that protects. So such a file ignores the rule.
    for source in pylint.codebase.readable(sorted(path for path in paths if pylint.files.mentions(path, "pylint"))):
        comments = (each for each in directives(source) if each.tool == "pylint")
        words = {name for each in comments for name in each.names or ["all"] * (each.verb == "skip-file")}
        silenced = (code for each, code in enabled.items() if _closeness(each, words))
        carried.ignore_in(f"./{globs.escape(source.path.relative_to(folder).as_posix())}", silenced)
    return sorted(enabled.values())


def _closeness(message: tuple[str, str], words: Collection[str]) -> int:
    """Its own name or id wins over its category, and that over `all`."""
    return 3 if any(each in words for each in message) else 2 if message[1][0] in words else int("all" in words)
