from __future__ import annotations

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.call import LogCall, dict_items, dict_key
from lintfront.logcalls.fixes.change import NewArgument, as_argument, by_position, rename_keyword, repair
from lintfront.logcalls.fixes.names import is_respelling, nearest
from lintfront.logcalls.formats import Style, parse
from lintfront.semantics.strings import literals
from lintfront.semantics.syntax import Argument, Attribute, Constant, DictDisplay, Display, Name
from lintfront.text import Edit, Span

RULE = Rule(
    "LF010",
    "bad-keyword",
    """\
A logging call has a keyword argument that the logger refuses or misreads.

The standard library takes only `exc_info`, `stack_info`, `stacklevel` and `extra`, and `extra` can't hold a name that
a record already has. Anything else raises into the caller, but only once the level is enabled. loguru takes
`exc_info=` for a format field: no traceback is logged, and the call raises if the finished message holds a brace.

```python
logger.info("ticket sold", seat=seat)  # before
logger.info("ticket sold", extra={"seat": seat})  # after
```

| Fix | Safe |
|---|---|
| Correct the keyword | if only the case or an underscore differs |
| Remove it | for a constant `flush=` |
| Move it to `extra`, or rename a key of `extra` | no |
| Use `opt(exception=...)` on loguru | no |
""",
    ruff_codes=("G101",),
    pylint_names=("unexpected-keyword-arg",),
)

_PRINT_KEYWORDS = frozenset({"end", "file", "flush", "sep"})


def check(call: LogCall) -> Finding | None:
    return _refused(call) or _reserved_extra(call) or _ignored_traceback(call)


def _refused(call: LogCall) -> Finding | None:
    signature, keywords = call.method.signature, call.arguments.keywords
    parameters = (*signature.leading, signature.message, *signature.trailing)
    taken = parameters[: len(call.node.positional)] if call.arguments.is_readable else ()
    if twice := next((argument for name, argument in keywords.items() if name in taken and signature.message), None):
        message = f"`{twice.keyword}` is already given by position, so the call raises TypeError"
        return RULE.finding(message, _name_span(twice), fixes=_remove(call, [twice]))
    if signature.keywords is None:
        return None
    bad = [argument for name, argument in keywords.items() if name not in (*signature.keywords, *parameters)]
    if not bad:
        return None
    # One fix at a time keeps each to one reading; applying all fixes goes round until none is left.
    first, name = bad[0], bad[0].keyword or ""
    fixes = _remove(call, [a for a in bad if a.keyword in _PRINT_KEYWORDS]) if name in _PRINT_KEYWORDS else []
    if meant := nearest(name, sorted(signature.keywords - keywords.keys())):
        fixes += repair(
            call.node, f"Write `{meant}`", [rename_keyword(first, meant)], is_safe=is_respelling(name, meant)
        )
    if name == "args":
        fixes += _pass_as_values(call, first)
    if name not in _PRINT_KEYWORDS:
        fixes += [*_move_to_extra(call, bad), *_remove(call, [first])]
    message = f"`{call.method.name}` takes no keyword `{name}`, so the call raises TypeError"
    return RULE.finding(message, _name_span(first), fixes=fixes)


def _reserved_extra(call: LogCall) -> Finding | None:
    extra = call.arguments.keywords.get("extra")
    if extra is None or not call.method.is_exact:
        return None
    items = dict_items(extra.value, call.inference) or {}
    name = next((key for key in items if key in call.dialect.reserved_extras), None)
    if name is None:
        return None
    key, fixes = dict_key(extra.value, name), []
    if key and f"extra_{name}" not in items:
        edit = Edit.insert(literals(key)[0].content.start, "extra_")
        fixes = repair(call.node, f"Rename the key to `extra_{name}`", [edit])
    message = f"A log record already has `{name}`, so the call raises KeyError"
    return RULE.finding(message, key.span if key else extra.value.span, fixes=fixes)


def _ignored_traceback(call: LogCall) -> Finding | None:
    argument, option, callee = call.arguments.keywords.get("exc_info"), call.dialect.traceback_option, call.node.callee
    if argument is None or option is None or call.method.signature.keywords is not None:
        return None
    if any(field.key == "exc_info" for field in parse(call.text, Style.BRACE).named):
        return None
    is_needless = call.method.name == "exception" or argument.value.text in ("False", "None")
    is_fixed_text = call.template is not None and not call.template.holes
    if is_needless and is_fixed_text:
        return None
    outcomes = ["no traceback is logged"] * (not is_needless)
    outcomes += ["the call raises if the finished message holds a brace"] * (not is_fixed_text)
    # Without its last keyword the message is no longer formatted, which would show any doubled braces.
    fixes = _remove(call, [argument]) if "{" not in call.text or call.values else []
    if fixes and not is_needless and isinstance(callee, Attribute) and ".opt(" not in callee.text:
        asking = option.format(call.node.module.source[argument.value_span])
        edit = Edit.insert(callee.member.span.start, f"{asking}.")
        fixes = [*repair(call.node, f"Use `{option.format('...')}`", [edit], remove=[argument]), *fixes]
    message = f"{call.dialect.name} takes `exc_info` for a format field: {', and '.join(outcomes)}"
    return RULE.finding(message, _name_span(argument), fixes=fixes)


def _name_span(argument: Argument) -> Span:
    return rename_keyword(argument, "").span


def _remove(call: LogCall, arguments: list[Argument]) -> list[Fix]:
    is_safe = all(argument.keyword == "flush" and isinstance(argument.value, Constant) for argument in arguments)
    title = f"Remove {', '.join(f'`{argument.keyword}`' for argument in arguments)}"
    return repair(call.node, title, remove=arguments, is_safe=is_safe)


def _move_to_extra(call: LogCall, bad: list[Argument]) -> list[Fix]:
    moved = [a for a in bad if a.keyword not in _PRINT_KEYWORDS and a.keyword not in call.dialect.reserved_extras]
    if bad[0] not in moved or "extra" not in (call.method.signature.keywords or ()) or call.arguments.has_more_keywords:
        return []
    source, quote = call.node.module.source, call.quote_mark
    items = ", ".join(f"{quote}{argument.keyword}{quote}: {source[argument.value_span]}" for argument in moved)
    extra = call.arguments.keywords.get("extra")
    if extra is None:
        return repair(call.node, "Move it to `extra`", [Edit(moved[0].span, f"extra={{{items}}}")], remove=moved[1:])
    if not isinstance(extra.value, DictDisplay):
        return []
    edit = Edit.insert(extra.value.span.start + 1, items if extra.value.pairs == [] else f"{items}, ")
    return repair(call.node, "Move it to `extra`", [edit], remove=moved)


def _pass_as_values(call: LogCall, argument: Argument) -> list[Fix]:
    """`args=` is what a record calls its values."""
    message, value = call.arguments.message, argument.value
    if message is None or call.values or not isinstance(value, Display | Name):
        return []
    items = value.fixed_items if isinstance(value, Display) and "#" not in value.text else None
    added = [NewArgument(text) for text in (map(as_argument, items) if items else [f"*{value.text}"])]
    edits = by_position(call, message)
    return repair(call.node, "Pass the values by position", edits, add_after={message: added}, remove=[argument])
