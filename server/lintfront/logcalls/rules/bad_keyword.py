from __future__ import annotations

from types import NoneType

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.call import LogCall, dict_contents, dict_key
from lintfront.logcalls.dialects import STDLIB, Dialect
from lintfront.logcalls.fixes import change
from lintfront.logcalls.fixes.change import pass_values, rename_keyword, repair
from lintfront.logcalls.fixes.names import is_respelling, nearest
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.rules import wrong_style
from lintfront.logcalls.value_types import evident_types, is_certainly_not, is_shown
from lintfront.semantics.dataflow import flow
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import syntax
from lintfront.semantics.source.strings import literals
from lintfront.semantics.source.syntax import Argument, Attribute, Call, Display, Name, Node, last_name
from lintfront.text import Edit, Span

RULE = Rule(
    "LF010",
    "bad-keyword",
    """\
A logging call has a keyword argument that the logger refuses or misreads.

The standard library takes only `exc_info`, `stack_info`, `stacklevel` and `extra`, and `extra` must be a mapping
without a name that a record already has. Anything else raises into the caller, but only once the level is enabled.
`taskName` counts where the project requires Python 3.12. A keyword also raises where the library or a wrapper passes
one of that name itself, such as `method_name` on structlog and `level` on Twisted. A plain `LoggerAdapter` drops a
call's `extra`. loguru takes `exc_info=` for a format field: no traceback is logged, and the call raises if the finished
message holds a brace. The rule also reads the keywords of `basicConfig` and `Formatter`.

```python
logger.info("ticket sold", seat=seat)  # before
logger.info("ticket sold", extra={"seat": seat})  # after
```

| Fix | Safe |
|---|---|
| Correct the keyword | if only the case or an underscore differs |
| Remove it | for a constant `flush=` |
| Pass the values by position or in a dict, where placeholders lack them | no |
| Move it to `extra`, or rename it or a key of `extra` | no |
| Use `exception` or `opt(exception=...)` on loguru | no |
""",
    ruff_codes=("G101",),
    pylint_names=("unexpected-keyword-arg",),
)

_TRACEBACK_KEYWORDS = frozenset({"exc", "exc_info", "exception", "traceback", "trace"})
_PRINT_KEYWORDS = frozenset({"end", "file", "flush", "sep"})


def check(call: LogCall) -> Finding | None:
    return _refused(call) or _bad_extra(call) or _ignored_traceback(call)


def _refused(call: LogCall) -> Finding | None:
    signature, keywords, bad = call.signature, call.keywords, call.refused_keywords
    parameters = (*signature.leading, signature.message, *signature.trailing)
    taken = parameters[: len(call.node.positional)] if call.is_readable else ()
    for name, twice in keywords.items():
        if name in signature.reserved_keywords or (name in taken and signature.message):
            how = "by position" if name in taken else f"by `{call.method.name}` itself"
            renaming = _rename(call, twice) if signature.keywords is None else []
            fixes = _fill_placeholders(call, [twice]) or [*renaming, *_remove(call, [twice])]
            return _raising(twice, f"`{name}` is already given {how}", fixes)
    # Where the keywords fill `{name}` fields, the cause is the message's style.
    if signature.keywords is None or not bad or wrong_style.check_keywords(call):
        return None
    fixes = _fixes(call, bad, signature.keywords - keywords.keys())
    return _raising(bad[0], f"`{call.method.name}` takes no keyword `{bad[0].keyword}`", fixes)


def _fixes(call: LogCall, bad: list[Argument], free: frozenset[str]) -> list[Fix]:
    """For the first bad keyword. Applying all fixes goes round until none is left."""
    first, name = bad[0], bad[0].keyword or ""
    if name in _PRINT_KEYWORDS:
        return _remove(call, [argument for argument in bad if argument.keyword in _PRINT_KEYWORDS])
    if call.message is None and call.signature.needs_message:
        is_message = call.node.arguments.index(first) == len(call.signature.leading) == len(call.node.positional)
        is_message &= not nearest(name, call.signature.leading)
        return repair(call.node, "Pass it as the message", [change.without_keyword(first)]) if is_message else []
    fixes = _pass_as_values(call, first) if name == "args" else _fill_placeholders(call, bad)
    synonyms = sorted(free & _TRACEBACK_KEYWORDS) if name in _TRACEBACK_KEYWORDS else []
    if meant := synonyms[0] if synonyms else nearest(name, sorted(free)):
        edit = rename_keyword(first, meant)
        fixes += repair(call.node, f"Write `{meant}`", [edit], is_safe=is_respelling(name, meant))
    return [*fixes, *_move_to_extra(call, bad), *_remove(call, [first])]


def _fill_placeholders(call: LogCall, arguments: list[Argument]) -> list[Fix]:
    parsed = parse(call.text, call.style)
    if call.has_more_values or call.dialect.keywords_are_fields or parsed.error:
        return []
    values = {argument.keyword or "": call.source[argument.value_span] for argument in arguments}
    if parsed.named and not call.values and {placeholder.key for placeholder in parsed.placeholders} == values.keys():
        return pass_values(
            call, "Put the values in a dict", [change.dict_source(call, values.items())], remove=arguments
        )
    if parsed.named or parsed.value_count != len(call.values) + len(arguments):
        return []
    return pass_values(call, "Pass the values by position", values.values(), remove=arguments)


def check_setting(call: Call, accepted: frozenset[str]) -> Finding | None:
    for argument in call.arguments:
        if (name := argument.keyword) and name not in accepted:
            meant = nearest(name, sorted(each for each in accepted if not call.keyword(each)), 0.6)
            fixes = repair(call, f"Write `{meant}`", [rename_keyword(argument, meant)]) if meant else []
            return _raising(argument, f"`{last_name(call.callee)}` takes no keyword `{name}`", fixes, "an error")
    return None


def _raising(argument: Argument, fault: str, fixes: list[Fix], error: str = "TypeError") -> Finding:
    return RULE.finding(f"{fault}, so the call raises {error}", _name_span(argument), fixes, is_error=True)


def _bad_extra(call: LogCall) -> Finding | None:
    dialect, keywords = call.dialect, call.keywords
    reserved = reserved_keys(dialect, call.oldest_python)
    if dialect.keywords_are_extra and (taken := next((name for name in keywords if name in reserved), None)):
        fault = f"The keywords go into `extra`, and a log record already has `{taken}`"
        return _raising(keywords[taken], fault, _rename(call, keywords[taken]), "KeyError")
    extra = keywords.get("extra")
    if extra is None or (dialect.keywords_are_extra and dialect.is_configurable):
        return None
    if dialect.drops_extra and dict_contents(extra.value, call.inference).items:
        return RULE.finding("The adapter's own `extra` takes the place of this one, which is lost", _name_span(extra))
    if not reserved or not call.method.is_exact:
        return None
    readings = evident_types(extra.value, call.inference)
    # `extra` is only looped over, so an empty string or list does no harm.
    is_empty = any(isinstance(v, Builtin) and v.literal and not v.literal.text.strip("[]()'\"") for v in readings)
    if is_certainly_not(readings, dict, NoneType) and not is_empty:
        name = last_name(extra.value)
        named = Edit(extra.value.span, change.dict_source(call, [(name, extra.value.text)]))
        is_named = name and name not in reserved
        fixes = (
            repair(call.node, "Put it in a dict", [named]) if is_named else change.colons_for_commas(call, extra.value)
        )
        message = "`extra` must be a mapping, so the call raises TypeError"
        return RULE.finding(message, extra.value.span, fixes, is_error=is_shown(readings))
    return check_keys(call.node, extra.value, reserved, call.inference)


def reserved_keys(dialect: Dialect, oldest_python: tuple[int, int] | None) -> frozenset[str]:
    has_task_name = dialect.reserved_extras and oldest_python and oldest_python >= (3, 12)
    return dialect.reserved_extras | {"taskName"} if has_task_name else dialect.reserved_extras


def check_keys(call: Call, extra: Node, reserved: frozenset[str], inference: Inference) -> Finding | None:
    items = dict_contents(extra, inference).items
    name = next((key for key in items if key in reserved), None)
    if name is None:
        return None
    key, fixes = dict_key(extra, name), []
    if key and f"extra_{name}" not in items:
        edit = Edit.insert(literals(key)[0].content.start, "extra_")
        fixes = repair(call, f"Rename the key to `extra_{name}`", [edit])
    message = f"A log record already has `{name}`, so logging raises KeyError"
    return RULE.finding(message, key.span if key else extra.span, fixes, is_error=True)


def _rename(call: LogCall, argument: Argument) -> list[Fix]:
    renamed = f"extra_{argument.keyword}"
    edits = [None if renamed in call.keywords else rename_keyword(argument, renamed)]
    fields = [field for field in parse(call.text, call.style).named if field.key == argument.keyword]
    if call.dialect.keywords_are_fields:
        edits += (call.template.replacing(Span(1, 1).shifted(field.span.start), "extra_") for field in fields)
    return repair(call.node, f"Rename it to `{renamed}`", edits)


def _ignored_traceback(call: LogCall) -> Finding | None:
    argument, option = call.keywords.get("exc_info"), call.dialect.traceback_option
    if argument is None or option is None or call.signature.keywords is not None:
        return None
    if any(field.key == "exc_info" for field in parse(call.text, Style.BRACE).named):
        return None
    is_needless = call.method.name == "exception" or argument.value.text in ("False", "None")
    is_fixed_text = bool(call.template) and not call.template.holes
    if is_needless and is_fixed_text:
        return None
    outcomes = ["no traceback is logged"] * (not is_needless)
    outcomes += ["the call raises if the finished message holds a brace"] * (not is_fixed_text)
    # Without its last keyword the message is no longer formatted, which would show any doubled braces.
    can_remove = "{" not in call.text or bool(call.values)
    fixes = _remove(call, [argument]) if is_needless else _ask_for_traceback(call, argument, *option)
    message = f"{call.dialect.name} takes `exc_info` for a format field: {', and '.join(outcomes)}"
    return RULE.finding(message, _name_span(argument), fixes=fixes if can_remove else [])


def _ask_for_traceback(call: LogCall, argument: Argument, method: str, keyword: str) -> list[Fix]:
    callee = call.node.callee
    if not isinstance(callee, Attribute):
        return []
    is_in_flight = argument.value.text == "True" and flow.handler_around(call.node)
    plain = Edit(callee.member.span, "exception") if call.method.name == "error" and is_in_flight else None
    earlier = [part for part in callee.walk() if isinstance(part, Call) and last_name(part.callee) == method]
    asking, owner = f"{keyword}={call.source[argument.value_span]}", callee.owner
    if isinstance(owner, Call) and earlier == [owner] and not owner.keyword(keyword):
        edit = Edit.insert(owner.brackets.start + 1, f"{asking}, " if owner.arguments else asking)
    elif earlier:
        return []
    else:
        edit = Edit.insert(callee.member.span.start, f"{method}({asking}).")
    fixes = repair(call.node, f"Use `{method}({keyword}=...)`", [edit], remove=[argument])
    return [*repair(call.node, "Use `exception`", [plain], remove=[argument]), *fixes]


def _name_span(argument: Argument) -> Span:
    return rename_keyword(argument, "").span


def _remove(call: LogCall, arguments: list[Argument]) -> list[Fix]:
    is_safe = all(argument.keyword == "flush" and isinstance(argument.value, syntax.Constant) for argument in arguments)
    title = f"Remove {', '.join(f'`{argument.keyword}`' for argument in arguments)}"
    return repair(call.node, title, remove=arguments, is_safe=is_safe)


def _move_to_extra(call: LogCall, bad: list[Argument]) -> list[Fix]:
    if "extra" not in (call.signature.keywords or ()) or call.has_more_keywords:
        return []
    source, quote = call.source, call.quote_mark
    moved = [bad[0], *(a for a in bad[1:] if a.keyword not in _PRINT_KEYWORDS | _TRACEBACK_KEYWORDS)]
    keys = (f"extra_{a.keyword}" if a.keyword in STDLIB.reserved_extras else a.keyword for a in moved)
    items = ", ".join(f"{quote}{key}{quote}: {source[a.value_span]}" for key, a in zip(keys, moved, strict=True))
    extra = call.keywords.get("extra")
    if extra is None:
        edit, moved = Edit(moved[0].span, f"extra={{{items}}}"), moved[1:]
    elif isinstance(extra.value, syntax.DictDisplay):
        edit = Edit.insert(extra.value.span.start + 1, items if extra.value.pairs == [] else f"{items}, ")
    elif isinstance(extra.value, Name | Attribute | Call):
        edit = Edit(extra.value_span, f"{{**{extra.value.text}, {items}}}")
    else:
        return []
    return repair(call.node, "Move it to `extra`", [edit], remove=moved)


def _pass_as_values(call: LogCall, argument: Argument) -> list[Fix]:
    """`args=` is what a record calls its values."""
    if call.values or not isinstance(value := argument.value, Display | Name):
        return []
    items = value.fixed_items if isinstance(value, Display) and "#" not in value.text else None
    values = [item.as_argument for item in items] if items else [f"*{value.text}"]
    return pass_values(call, "Pass the values by position", values, remove=[argument])
