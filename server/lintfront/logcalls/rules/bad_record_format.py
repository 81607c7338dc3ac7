from __future__ import annotations

import logging

from lintfront.findings import Finding, Rule
from lintfront.logcalls import messages, slips
from lintfront.logcalls.call import dict_contents, span_in
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.formats import Format, FormatError, Style, parse
from lintfront.logcalls.setup_calls import RecordFormat
from lintfront.logcalls.template import HOLE
from lintfront.logcalls.value_types import objection
from lintfront.logcalls.wording import quoted
from lintfront.semantics import dicts
from lintfront.semantics.inference import Inference
from lintfront.semantics.questions import Mentions
from lintfront.semantics.strings import constant_text
from lintfront.semantics.syntax import Call
from lintfront.semantics.values import Builtin
from lintfront.text import Edit, Span

RULE = Rule(
    "LF012",
    "bad-record-format",
    """\
The format that a `Formatter` lays records out with is wrong.

Then every record is lost, or the set-up raises. The rule reads `Formatter`, `basicConfig` and `dictConfig`. It reports
an invalid format, one in another style than `style=` says, and a misspelt field. A field of your own is left alone, and
so is any that the project mentions elsewhere, since a filter or `extra` may supply it.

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
_MAX_FILES = 50
_LOST = "every record is lost"


def check_setting(call: Call, setting: RecordFormat, inference: Inference) -> Finding | None:
    options = setting.options
    style = _STYLES.get(constant_text(options["style"]) or "") if "style" in options else Style.PERCENT
    match messages.templates(setting.text, inference):
        case [template] if style and template.text and not messages.may_be_rebound(template, inference):
            text, parsed = template.text, parse(template.text, style)
        case _:
            return None
    fault = _bad_syntax(text, parsed, style, is_validated="validate" not in options)
    edits = slips.keyed(text, _FIELDS) if style is Style.PERCENT else []
    if fault is None:
        fault, edits = _misspelt_field(text, parsed, setting, inference)
    if fault is None or HOLE in text[slice(*fault.span)]:
        return None
    is_here = span_in(call, setting.text) == setting.text.span
    title = f"Write {quoted(edits[0].text)}" if edits else ""
    return RULE.finding(
        f"{quoted(text[slice(*fault.span)])} {fault.reason}",
        template.source_span(fault.span) if is_here else span_in(call, setting.text),
        fixes=repair(call, title, [template.replacing(*edit) for edit in edits]) if edits and is_here else [],
    )


def _bad_syntax(text: str, parsed: Format, style: Style, *, is_validated: bool) -> FormatError | None:
    if parsed.error:
        return FormatError(parsed.error.span, f"isn't a valid placeholder ({parsed.error.reason}), so {_LOST}")
    if not parsed.named and is_validated and HOLE not in text:
        return FormatError(Span(0, len(text)), f"has no field in the style `{style.value[0]}`, so logging refuses it")
    for placeholder in parsed.placeholders:
        if isinstance(placeholder.key, int):
            return FormatError(placeholder.span, "names no field of the record")
        if style is Style.PERCENT and slips.swallows_text(text, placeholder):
            return FormatError(placeholder.span, "is read as one placeholder, so records are garbled or lost")
        sample = _SAMPLE.get(placeholder.key)
        if isinstance(sample, str | int) and (error := objection(style, placeholder, (Builtin(type(sample)),))):
            return FormatError(placeholder.span, f"can't format that field ({error}), so {_LOST}")
    return None


def _misspelt_field(
    text: str, parsed: Format, setting: RecordFormat, inference: Inference
) -> tuple[FormatError | None, list[Edit]]:
    defaults = setting.options.get("defaults")
    if defaults and not dict_contents(defaults, inference).is_complete:
        return None, []
    for placeholder in parsed.named:
        key = str(placeholder.key)
        if key not in _FIELDS and (meant := _meant(key)) and not _may_be_supplied(key, inference):
            fault = FormatError(placeholder.span, f"isn't a field of a log record, so {_LOST}")
            return fault, [Edit(placeholder.span, text[slice(*placeholder.span)].replace(key, meant, 1))]
    return None, []


def _meant(key: str) -> str | None:
    """`level` is short for a field, and `levelname_colour` is another one."""
    longer = [field for field in ("levelname", "lineno", "funcName", "filename", "asctime") if key in field]
    meant = longer[0] if longer and len(key) > 3 else nearest(key, _FIELDS, 0.8)
    return None if meant is None or (meant.lower() in key.lower() and len(key) > len(meant) + 1) else meant


def _may_be_supplied(field: str, inference: Inference) -> bool:
    modules = Mentions(field).modules(inference, most=_MAX_FILES)
    return modules is None or any(dicts.may_set(module, field) for module in modules)
