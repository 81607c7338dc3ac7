from __future__ import annotations

import logging
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lintfront.findings import Finding, Rule
from lintfront.logcalls import messages, slips
from lintfront.logcalls.call import dict_contents, quoted, span_in
from lintfront.logcalls.dialects import Dialect
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.formats import Format, Placeholder, Style, parse
from lintfront.logcalls.template import HOLE
from lintfront.logcalls.value_types import objection
from lintfront.semantics.dataflow import dicts
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Mentions
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Call, Node
from lintfront.text import Edit, Span

RULE = Rule(
    "LF012",
    "bad-record-format",
    """\
The format that a `Formatter` lays records out with is wrong.

Then every record is lost, or the set-up raises. The rule reads `Formatter`, `basicConfig`, `dictConfig` and loguru's
`add`. It reports an invalid format, a field in another style than `style=` says, and a misspelt field. A field of your
own is left alone, and so is any that the project mentions elsewhere, since a filter or `extra` may supply it. loguru
keeps those under `extra`, so there it has to be `{extra[tenant]}`.

```python
logging.basicConfig(format="%(levelname) %(message)s")  # before
logging.basicConfig(format="%(levelname)s %(message)s")  # after
```

| Fix | Safe |
|---|---|
| Correct the placeholder or the field | no |
""",
)

_STYLES = {"%": Style.PERCENT, "{": Style.BRACE}
_SAMPLE = vars(logging.LogRecord("a", logging.INFO, "a.py", 1, "a", (), None, "a")) | {"message": "", "asctime": ""}
_FIELDS = (*_SAMPLE, "taskName")
# For each value of `style=`: how a plain field is written, and how one is recognised.
_NOTATIONS = {
    "%": ("%({})s", re.compile(r"%\((\w+)\)[sd]")),
    "{": ("{{{}}}", re.compile(r"(?<![{$])\{(\w+)\}")),
    "$": ("${{{}}}", re.compile(r"(?<!\$)\$\{?(\w+)\}?")),
}
_MAX_FILES = 50
_LOST = "every record is lost"


class _Verdict(NamedTuple):
    span: Span
    reason: str
    edits: list[Edit]
    is_error: bool = True


def check_setting(call: Call, options: Mapping[str, Node], dialect: Dialect, inference: Inference) -> Finding | None:
    if (layout := options.get("fmt") or options.get("format")) is None:
        return None
    sign = constant_text(options["style"]) if "style" in options else dialect.style.value[0]
    match messages.templates(layout, inference):
        case [template] if sign in _NOTATIONS and template.text and not messages.may_be_rebound(template, inference):
            verdict = _judge(template.text, sign, options, dialect.record_fields, inference)
        case _:
            return None
    if verdict is None or HOLE in (written := template.text[slice(*verdict.span)]):
        return None
    span, fixes = span_in(call, layout), []
    if span == layout.span:
        span, edits = template.source_span(verdict.span), [template.replacing(*edit) for edit in verdict.edits]
        fixes = repair(call, f"Write {quoted(verdict.edits[0].text)}", edits) if edits else []
    return RULE.finding(f"{quoted(written)} {verdict.reason}", span, fixes, is_error=verdict.is_error)


def _judge(
    text: str, sign: str, options: Mapping[str, Node], own: Sequence[str], inference: Inference
) -> _Verdict | None:
    """`own` has the fields of a library that doesn't lay records out with a `Formatter`."""
    style = _STYLES.get(sign, Style.PLAIN)
    fields, parsed = own or _FIELDS, parse(text, style)
    if sign == "$":
        parsed = Format(tuple(Placeholder(Span(*each.span()), each[1]) for each in _NOTATIONS["$"][1].finditer(text)))
    mended = slips.keyed(text, fields) if style is Style.PERCENT else []
    converted = _from_other_styles(text, sign, fields)
    if verdict := _bad_syntax(text, parsed, style, {} if own else _SAMPLE):
        return verdict._replace(edits=mended)
    if not (parsed.named or own or "validate" in options or HOLE in text):
        reason = f"has no field in the style `{sign}`, so logging refuses it"
        return _Verdict(Span(0, len(text)), reason, converted or mended)
    if edits := converted or mended:
        reason = f"is no field in the style `{sign}`, so it is shown as it stands"
        return _Verdict(edits[0].span, reason, edits, is_error=False)
    if "defaults" in options and not dict_contents(options["defaults"], inference).is_complete:
        return None
    for span, key in ((field.span, str(field.key)) for field in parsed.named if field.key not in fields):
        # Such a library keeps all other fields under `extra`, unless a patcher adds one.
        is_closed = bool(own) and not any(Mentions(word).survey(inference) for word in ("patch", "patcher", "filter"))
        meant = _meant(key, fields) or (f"extra[{key}]" if own else None)
        if meant and (is_closed or not _may_be_supplied(key, inference)):
            edit = Edit(span, text[slice(*span)].replace(key, meant, 1))
            return _Verdict(span, f"isn't a field of a log record, so {_LOST}", [edit])
    return None


def _from_other_styles(text: str, sign: str, fields: Sequence[str]) -> list[Edit]:
    # A `$name` is too often a mark that the project replaces by itself.
    found = (field for other in "%{" if other != sign for field in _NOTATIONS[other][1].finditer(text))
    return [Edit(Span(*field.span()), _NOTATIONS[sign][0].format(field[1])) for field in found if field[1] in fields]


def _bad_syntax(text: str, parsed: Format, style: Style, samples: Mapping[str, object]) -> _Verdict | None:
    if parsed.error:
        return _Verdict(parsed.error.span, f"isn't a valid placeholder ({parsed.error.reason}), so {_LOST}", [])
    for placeholder in parsed.placeholders if style is not Style.PLAIN else ():
        if isinstance(placeholder.key, int):
            return _Verdict(placeholder.span, "names no field of the record", [])
        sample = samples.get(placeholder.key)
        error = objection(style, placeholder, (Builtin(type(sample)),)) if isinstance(sample, str | int) else None
        if style is Style.PERCENT and slips.swallows_text(text, placeholder):
            reason = f"is read as one placeholder, so {_LOST if error else 'records are garbled'}"
            return _Verdict(placeholder.span, reason, [], is_error=bool(error))
        if error:
            return _Verdict(placeholder.span, f"can't format that field ({error}), so {_LOST}", [])
    return None


def _meant(key: str, fields: Sequence[str]) -> str | None:
    """`level` is short for a field, and `levelname_colour` is another one."""
    often_shortened = ("levelname", "lineno", "funcName", "filename", "asctime")
    longer = [field for field in often_shortened if key in field and field in fields]
    meant = longer[0] if longer and len(key) > 3 else nearest(key, fields, 0.8)
    if meant == "taskName":
        # Task queues had a field of their own with a name like it long before Python did.
        return None
    return None if meant is None or (meant.lower() in key.lower() and len(key) > len(meant) + 1) else meant


def _may_be_supplied(field: str, inference: Inference) -> bool:
    modules = Mentions(field).modules(inference, most=_MAX_FILES)
    return modules is None or any(dicts.may_set(module, field) for module in modules)
