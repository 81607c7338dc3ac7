from __future__ import annotations

import logging
import re
from dataclasses import dataclass
from string import digits

from lintfront.findings import Finding, Rule
from lintfront.logcalls.dialects import LEVEL_NAMES, SEVERITIES, STDLIB
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import is_respelling, nearest
from lintfront.logcalls.loggers.packages import PATCHED_IN
from lintfront.logcalls.loggers.values import MissingMethod
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Question
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, last_name
from lintfront.text import Edit

RULE = Rule(
    "LF009",
    "unknown-method",
    """\
A logger is asked for a method that it doesn't have, or is called itself.

The call raises into the caller, often in an error path that no test reaches. Methods that the project patches in or
adds with `setLoggerClass` are known. Where the logger may be of a subclass, or many files use the method, only a
misspelling of an existing one is reported.

```python
logger.Error("lost the connection")  # before
logger.error("lost the connection")  # after
```

| Fix | Safe |
|---|---|
| Use the nearest method | if only the case differs, or for `warn` and `warning` |
""",
    pylint_names=("no-member", "not-callable"),
)

# A method that this many files call can hardly be missing: some package patches it in.
_ESTABLISHED_FILES = 3


def check(call: Call, missing: MissingMethod, inference: Inference) -> Finding | None:
    name, callee = missing.name, call.callee
    if name and not isinstance(callee, Attribute):
        return None
    may_have_any = missing.logger is not None and missing.logger.dialect.attributes is None
    level = _nearest_level(name.lower() or "info", missing)
    is_synonym = not may_have_any and level and SEVERITIES[level] == SEVERITIES.get(name.lower(), 0) >= logging.WARNING
    meant = level if is_synonym else _misspelt(name, missing, 0.9 if may_have_any else 0.74)
    if (meant is None and (may_have_any or not _is_certain(call, missing, inference))) or _is_guarded(call, name):
        return None
    span = callee.member.span if isinstance(callee, Attribute) and name else callee.span
    replacement = meant or level
    fixes = []
    if replacement:
        edit = Edit(span, replacement) if name else Edit.insert(callee.span.end, f".{replacement}")
        is_same = is_respelling(name, replacement) or {name, replacement} == {"warn", "warning"}
        is_safe = is_same and replacement in LEVEL_NAMES
        fixes = repair(call, f"Use `{replacement}`", [edit], is_safe=is_safe)
    fault = f"has no method `{name}`" if name else "can't be called"
    owner = missing.owner[0].upper() + missing.owner[1:]
    message = f"{owner} {fault}, so the call raises into the caller"
    return RULE.finding(message, span, is_error=missing.is_exact and not may_have_any, fixes=fixes)


def _misspelt(name: str, missing: MissingMethod, likeness: float) -> str | None:
    meant = nearest(name, [known for known in missing.available if not known.startswith("_")], likeness)
    # `warning_once` and `debug2` extend a name rather than misspell it.
    before, found, after = name.partition(meant) if meant else ("", "", "")
    has_affix = (
        before.endswith("_")
        or before in ("a", "v")
        or after[:1] in ("_", *digits)
        or after[:1].isupper()
        or after in ("f", "v")
    )
    return None if found and has_affix else meant


def _nearest_level(name: str, missing: MissingMethod) -> str | None:
    """The method that the logger has for the level that another library calls so."""
    levels = [level for level in SEVERITIES if level in missing.available] if name in SEVERITIES else []
    return min(levels, key=lambda level: (abs(SEVERITIES[level] - SEVERITIES[name]), level != name), default=None)


def _is_certain(call: Call, missing: MissingMethod, inference: Inference) -> bool:
    if not missing.is_exact or missing.name in PATCHED_IN:
        return False
    # No logger has this name, and it is given an object that was made for it: some package's own interface.
    is_foreign = missing.name not in {"", *SEVERITIES, *(STDLIB.attributes or ())}
    given = (argument.value for argument in call.positional[:1] if is_foreign)
    if any(isinstance(value, Call) and last_name(value.callee)[:1].isupper() for value in given):
        return False
    return not missing.name or len(_CallsOfMethod(missing.name).survey(inference)) < _ESTABLISHED_FILES


@dataclass(frozen=True)
class _CallsOfMethod(Question[bool]):
    """Which files call a method of this name on a logger that lacks it."""

    name: str

    def patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(rf"{stem}\w*\.{re.escape(self.name)}\(") for stem in ("og", "OG")]

    def summarize(self, module: Module, inference: Inference) -> bool:
        callees = (inference.evaluate(call.callee) for call in search.calls_to(module, self.name))
        return any(isinstance(value, MissingMethod) for readings in callees for value in readings)

    def most_files(self) -> int:
        return 10 * _ESTABLISHED_FILES


def _is_guarded(call: Call, name: str) -> bool:
    probes = (probe for function in ("hasattr", "getattr") for probe in search.calls_to(call.module, function))
    is_probed = any(constant_text(argument.value) == name for probe in probes for argument in probe.arguments[1:2])
    return is_probed or "AttributeError" in map(last_name, surroundings.errors_caught_around(call))
