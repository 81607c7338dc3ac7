from __future__ import annotations

import builtins
from collections import Counter

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import eager
from lintfront.logcalls.call import LogCall, quoted
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import is_usable, longer_names
from lintfront.logcalls.fixes.rewording import joining, rewording
from lintfront.logcalls.formats import Style
from lintfront.semantics.dataflow import flow
from lintfront.semantics.inferring.values import External, Factory, ModuleValue
from lintfront.semantics.source import scopes
from lintfront.semantics.source.imports import Import, star_imports
from lintfront.semantics.source.syntax import Attribute, Call, DictDisplay, Display, Name, Node, String
from lintfront.text import Edit, Span

RULE = Rule(
    "LF402",
    "wrong-value",
    """\
A message shows something other than the value that was meant.

The rule reports a builtin such as `id` where no variable has that name, the class of the exception that is being
handled, a well-known function that isn't called, the `None` that `traceback.print_exc()` returns, and a module where a
variable has a name like it. It also reports one key that is used twice while another never is, and a message that a
stray comma made a tuple.

```python
logger.info("moved %(new)s to %(new)s", {"old": a, "new": b})  # before
logger.info("moved %(old)s to %(new)s", {"old": a, "new": b})  # after
```

| Fix | Safe |
|---|---|
| Use the variable or the key that was likely meant | no |
| Call the function, or the one that returns the text | no |
""",
)

# The other builtin classes are types of data, which a message may well name.
_USED_AS_FUNCTIONS = (type, range, filter, map, zip, slice, object, property)
_BUILTIN_FUNCTIONS = frozenset(
    name for name, value in vars(builtins).items() if isinstance(value, type(len)) or value in _USED_AS_FUNCTIONS
)
_CALLED_FOR_A_VALUE = frozenset({"format_exc", "time", "monotonic", "perf_counter", "lower", "upper", "strip"})


def check(call: LogCall) -> Finding | None:
    message = call.message
    finding = (_tuple_of_texts(call, message.value) or _printed(call, message.value)) if message else None
    if finding or not call.template:
        return finding
    formattings = [call, *(readings[0] for readings in eager.operations(call) if len(readings) == 1)]
    passed = [] if call.dialect.calls_values else [value for each in formattings for _, value, _ in each.filled()]
    written = (value for value in (*call.template.values, *passed) if value.module is call.node.module)
    findings = (_judge(call, value) for value in written if call.node.span.contains(value.span))
    return next(filter(None, findings), None) or next(filter(None, map(_key_used_twice, formattings)), None)


def _judge(call: LogCall, value: Node) -> Finding | None:
    if isinstance(value, Attribute):
        return _uncalled(call, value)
    if not isinstance(value, Name):
        return _printed(call, value)
    name = value.text
    if name[0].isupper():
        return _class_of_exception(call, value)
    if name in _BUILTIN_FUNCTIONS and scopes.lookup(name, value) is None and not any(star_imports(value.module)):
        message = f"No variable is called `{name}` here, so the builtin is logged"
        return RULE.finding(message, value.span, fixes=_use_longer_name(call, value))
    if _is_module(call, value) and (fixes := _use_longer_name(call, value)):
        return RULE.finding(f"`{name}` is an imported module, not a variable", value.span, fixes)
    return None


def _uncalled(call: LogCall, value: Attribute) -> Finding | None:
    if value.member.text not in _CALLED_FOR_A_VALUE:
        return None
    readings = call.inference.evaluate(value)
    if not readings or not all(isinstance(each, Factory) for each in readings):
        return None
    fixes = repair(call.node, "Call it", [Edit.insert(value.span.end, "()")])
    return RULE.finding(f"{quoted(value.text)} is logged, not called", value.span, fixes)


def _printed(call: LogCall, value: Node) -> Finding | None:
    callee = value.callee if isinstance(value, Call) else None
    if not isinstance(callee, Attribute) or callee.member.text != "print_exc":
        return None
    if call.inference.evaluate(callee) != (External("traceback.print_exc"),):
        return None
    fixes = repair(call.node, "Use `format_exc`", [Edit(callee.member.span, "format_exc")])
    message = "`print_exc` prints the traceback and returns nothing, so `None` is logged"
    return RULE.finding(message, value.span, fixes=fixes if value.text.endswith("()") else [])


def _is_module(call: LogCall, name: Name) -> bool:
    is_imported = {type(binding.origin) for binding in scopes.bindings_of(name)} == {Import}
    return is_imported and all(isinstance(value, ModuleValue) for value in call.inference.evaluate(name))


def _use_longer_name(call: LogCall, value: Name) -> list[Fix]:
    match longer_names(call, value.text):
        case [meant]:
            return repair(call.node, f"Use `{meant}`", [Edit(value.span, meant)])
    return []


def _class_of_exception(call: LogCall, value: Name) -> Finding | None:
    # A project's own class may be named on purpose, to say what was caught.
    handler = flow.handler_around(value) if value.text in ("Exception", "BaseException") else None
    if not (handler and handler.caught and handler.caught.text == value.text) or scopes.lookup(value.text, value):
        return None
    edit = Edit(value.span, handler.name) if handler.name and is_usable(handler.name, value) else None
    fixes = repair(call.node, f"Use `{handler.name}`", [edit])
    return RULE.finding(f"The class `{value.text}` is logged, not the exception that was caught", value.span, fixes)


def _key_used_twice(call: LogCall) -> Finding | None:
    if not (call.format and call.format.named and (order := _keys_written(call))):
        return None
    uses = Counter(str(placeholder.key) for placeholder in call.format.named)
    twice, spare = [key for key, count in uses.items() if count == 2], set(order) - uses.keys()
    if len(twice) != 1 or len(spare) != 1 or not uses.keys() <= set(order):
        return None
    key, unused = twice[0], spare.pop()
    first, second = (placeholder for placeholder in call.format.named if placeholder.key == key)
    wrong = first if order.index(unused) < order.index(key) else second
    edit = Edit(Span(0, len(key)).shifted(wrong.span.start + (2 if call.style is Style.PERCENT else 1)), unused)
    fixes = rewording(call, f"Use the key `{unused}`", [edit]) if unused.isidentifier() else []
    message = f"The key {quoted(key)} is used twice, and {quoted(unused)} never"
    return RULE.finding(message, call.template.source_span(wrong.span), fixes)


def _keys_written(call: LogCall) -> list[str]:
    """Those that the call spells out for this message alone. A logger's keywords may be meant for the record."""
    if call.style is Style.BRACE:
        return list(call.keywords) if call.is_eager and not call.has_more_keywords else []
    given = call.values[0].value if call.mapping else None
    is_written = isinstance(given, DictDisplay) or (isinstance(given, Call) and given.callee.text == "dict")
    return list(call.mapping or ()) if is_written else []


def _tuple_of_texts(call: LogCall, value: Node) -> Finding | None:
    items = value.fixed_items if isinstance(value, Display) and value.type is tuple else None
    if not items or not all(isinstance(item, String) and " " in item.text for item in items):
        return None
    last = Span(items[-1].span.end, items[-1].span.end + 1)
    edits = [*joining(items), *([Edit(last, "")] if call.source[last] == "," else [])]
    message = "A comma makes the message a tuple, so it is logged with brackets and quotes"
    return RULE.finding(message, value.span, repair(call.node, "Remove the commas", edits) if edits else [])
