from __future__ import annotations

from itertools import combinations

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import eager, prose, slips, value_types
from lintfront.logcalls.call import LogCall, quoted, span_in
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.rewording import escape_prose, restore_letters, rewording
from lintfront.logcalls.formats import Placeholder, Style, spec_span
from lintfront.logcalls.rules import bad_level
from lintfront.logcalls.template import written_template
from lintfront.logcalls.value_types import evident_types, is_certainly, is_certainly_not, is_shown, objection
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import scopes
from lintfront.semantics.source.syntax import Attribute, Name, Node
from lintfront.text import Edit, Span

RULE = Rule(
    "LF004",
    "wrong-type",
    """\
A placeholder can't format the type of its argument.

`%d` and `%f` need a number, `%x` an integer, `%c` one character, and `{:d}` an integer. The type has to be evident:
from a literal, the assignments that reach the call, or an annotation that no caller contradicts. The rule also reports
a message that raises while it is built, such as `"failed: " + error`, and `logger.log` with a level that is no integer.

```python
logger.info("adding %d of %s", name, amount)  # before
logger.info("adding %d of %s", amount, name)  # after
```

| Fix | Safe |
|---|---|
| Swap two arguments | no |
| Pass the length of a list, a set or a dict | no |
| Use `%s`, or `{}` | no |
| Pass an operand of `+` through `str` | for a number or an exception, in a call without values |
| Use the level's constant | no |
""",
)


def check(call: LogCall) -> Finding | None:
    if call.dialect.calls_values:
        return _uncallable(call)
    for placeholder, value, span in call.filled():
        if error := _objection(call, placeholder, value):
            fault = f"{call.quote(placeholder.span)} can't format {quoted(value.text)} ({error})"
            fixes = [*_swap(call), *_count(call, placeholder, value), *_use_text(call, placeholder)]
            return _finding(call, value, f"{fault}, so {call.dialect.on_failure}", span, fixes)
    return None


def _finding(call: LogCall, value: Node, message: str, span: Span, fixes: list[Fix]) -> Finding | None:
    is_sure = is_shown(call.inference.evaluate(value))
    if not is_sure and value_types.is_contradicted(value, call.inference):
        return None
    return RULE.finding(message, span, fixes, is_error=is_sure)


def _uncallable(call: LogCall) -> Finding | None:
    for argument in (*call.after_message, *call.keywords.values()):
        readings = () if argument.stars else evident_types(argument.value, call.inference)
        if readings and all(isinstance(value, Builtin) for value in readings):
            fault = f"A lazy logger calls each value, and {quoted(argument.value.text)} is no function"
            fixes = repair(call.node, "Put it in a lambda", [Edit.insert(argument.value_span.start, "lambda: ")])
            return _finding(call, argument.value, f"{fault}, so {call.dialect.on_failure}", argument.value.span, fixes)
    return None


def check_fields(call: LogCall) -> Finding | None:
    """The fields of an f-string."""
    for field in eager.fields(call):
        placeholder, spec = Placeholder(field.span, 0, field.conversion, field.spec), quoted(f":{field.spec}")
        if field.spec and (error := objection(Style.BRACE, placeholder, evident_types(field.value, call.inference))):
            message = f"{spec} can't format {quoted(field.value.text)} ({error}), so {eager.RAISES}"
            fixes = repair(call.node, f"Remove {spec}", [Edit(spec_span(field.span, field.spec), "")])
            return _finding(call, field.value, message, field.span, fixes)
    return None


def check_operands(call: LogCall) -> Finding | None:
    """The operands of a `+` that builds the message."""
    message = call.message
    terms = eager.terms(message.value) if message and not call.template.is_bytes else []
    if len(terms) < 2 or not any(map(written_template, terms)):
        return None
    wrong = {term: types for term in terms if is_certainly_not(types := evident_types(term, call.inference), str)}
    if (first := next(iter(wrong), None)) is None:
        return None
    is_plain = call.is_logged_as_written and all(
        is_certainly(each, int, float, BaseException) for each in wrong.values()
    )
    edits = [edit for term in wrong for edit in (Edit.insert(term.span.start, "str("), Edit.insert(term.span.end, ")"))]
    title = f"Pass {quoted(first.text)} through `str`"
    fixes = repair(call.node, title, edits, is_safe=is_plain and not scopes.lookup("str", first))
    fault = f"`+` can't join text and {quoted(first.text)}, which is no string"
    return _finding(call, first, f"{fault}, so {eager.RAISES}", first.span, fixes)


def check_level(call: LogCall) -> Finding | None:
    level = next(iter(call.node.positional), None) or call.node.keyword("level")
    if not call.signature.has_integer_level or level is None or level.stars:
        return None
    # Every call would fail, which its author would have noticed: an annotation alone is likelier to be wrong.
    is_given = any(is_shown((v,)) and is_certainly((v,), str) for v in possible_values(level.value, call.inference))
    if bad_level.is_method(level.value, call.inference):
        fixes = bad_level.use_constant(call.node, level.value)
    elif is_certainly(evident_types(level.value, call.inference), str) and is_given:
        fixes = bad_level.use_constant(call.node, level.value) or _use_info(call, level.value)
    else:
        return None
    message = "The first argument of `log` must be an integer level, so the call raises TypeError"
    return _finding(call, level.value, message, level.span, fixes)


def _use_info(call: LogCall, first: Node) -> list[Fix]:
    """The message stands in the level's place."""
    callee, template = call.node.callee, written_template(first)
    if not isinstance(callee, Attribute) or template is None or template.text.isalpha():
        return []
    return repair(call.node, "Use `info`", [Edit(callee.member.span, "info")])


def _objection(call: LogCall, placeholder: Placeholder, value: Node) -> str | None:
    takes_anything = placeholder.conversion in ("s", "r", "a") if call.style is Style.PERCENT else not placeholder.spec
    if takes_anything:
        return None
    readings = evident_types(value, call.inference)
    needs_number = call.style is Style.PERCENT and placeholder.conversion != "c"
    if needs_number and readings and all(value_types.is_no_number(each, call.inference) for each in readings):
        return "a number is required"
    return objection(call.style, placeholder, readings)


def _swap(call: LogCall) -> list[Fix]:
    values = call.values
    pairs = [(p, p.key) for p, _, _ in call.filled() if isinstance(p.key, int)]
    if not call.has_plain_values or len(values) > 12:
        return []
    swaps = []
    for first, second in combinations(range(len(values)), 2):
        moved = {first: second, second: first}
        if pairs and not any(_objection(call, p, values[moved.get(index, index)].value) for p, index in pairs):
            swaps.append((values[first], values[second]))
    match swaps:
        # The value that moves in must be known to fit: an unknown one only fails to object.
        case [(one, other)] if all(call.is_a(given.value, str, int, float) for given in (one, other)):
            source, spans = call.source, (one.span, other.span)
            edits = [Edit(spans[0], source[spans[1]]), Edit(spans[1], source[spans[0]])]
            return repair(call.node, f"Swap {quoted(one.value.text)} and {quoted(other.value.text)}", edits)
    return []


def _count(call: LogCall, placeholder: Placeholder, value: Node) -> list[Fix]:
    """`%d rows` with the rows themselves."""
    is_count = not placeholder.spec and call.text.startswith(("d ", "i "), placeholder.span.end - 1)
    if not (is_count and isinstance(value, Name | Attribute) and span_in(call.node, value) == value.span):
        return []
    if scopes.lookup("len", value) or not call.is_a(value, list, set, dict):
        return []
    return repair(call.node, f"Pass the length of {quoted(value.text)}", [Edit(value.span, f"len({value.text})")])


def _use_text(call: LogCall, placeholder: Placeholder) -> list[Fix]:
    if call.style is Style.BRACE:
        plain = call.text[placeholder.span.start : spec_span(placeholder.span, placeholder.spec).start] + "}"
        return rewording(call, f"Use `{plain}`", [Edit(placeholder.span, plain)])
    if slips.swallows_text(call.text, placeholder):
        return restore_letters(call)
    if prose.is_accidental(call.text, placeholder):
        return escape_prose(call)
    if "*" in placeholder.spec + placeholder.conversion:
        return []
    plain = f"%({placeholder.key})s" if isinstance(placeholder.key, str) else "%s"
    return rewording(call, f"Use `{plain}`", [Edit(placeholder.span, plain)])
