from __future__ import annotations

from itertools import combinations

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import prose
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.escaping import escape_prose, rewording
from lintfront.logcalls.formats import Placeholder, Style
from lintfront.logcalls.value_types import evident_types, is_certainly, objection
from lintfront.logcalls.wording import quoted
from lintfront.semantics.syntax import Node
from lintfront.text import Edit, Span

RULE = Rule(
    "LF004",
    "wrong-type",
    """\
A placeholder can't format the type of its argument.

`%d` and `%f` need a number, `%x` an integer, `%c` one character, and `{:d}` an integer. The type has to be evident:
from a literal, an annotation, or the assignments that reach the call. The rule also reports `logger.log` when the
message stands in the level's place.

```python
logger.info("adding %d of %s", name, amount)  # before
logger.info("adding %d of %s", amount, name)  # after
```

| Fix | Safe |
|---|---|
| Swap two arguments | no |
| Use `%s`, or `{}` | no |
""",
)


def check(call: LogCall) -> Finding | None:
    if call.dialect.calls_values:
        return None
    for placeholder, value, span in call.filled():
        if error := _objection(call, placeholder, value):
            return RULE.finding(
                f"{call.quote(placeholder.span)} can't format {quoted(value.text)} ({error}), "
                f"so {call.dialect.on_failure}",
                span,
                fixes=[*_swap(call), *_use_text(call, placeholder)],
            )
    return None


def check_level(call: LogCall) -> Finding | None:
    level = next(iter(call.node.positional), None)
    if level is None or level.stars or not call.method.signature.has_integer_level:
        return None
    if not is_certainly(evident_types(level.value, call.inference), str):
        return None
    return RULE.finding(
        "The first argument of `log` must be an integer level, so the call raises TypeError", level.span
    )


def _objection(call: LogCall, placeholder: Placeholder, value: Node) -> str | None:
    takes_anything = placeholder.conversion in ("s", "r", "a") if call.style is Style.PERCENT else not placeholder.spec
    return None if takes_anything else objection(call.style, placeholder, evident_types(value, call.inference))


def _swap(call: LogCall) -> list[Fix]:
    values = call.values
    pairs = [(p, p.key) for p, _, _ in call.filled() if isinstance(p.key, int)]
    if call.is_one_branch or any(given.argument.stars for given in values) or len(values) > 12:
        return []
    swaps = []
    for first, second in combinations(range(len(values)), 2):
        moved = {first: second, second: first}
        if pairs and not any(_objection(call, p, values[moved.get(index, index)].node) for p, index in pairs):
            swaps.append((values[first], values[second]))
    match swaps:
        # The value that moves in must be known to fit: an unknown one only fails to object.
        case [(one, other)] if all(
            is_certainly(call.inference.evaluate(g.node), str, int, float) for g in (one, other)
        ):
            source, spans = call.node.module.source, (one.argument.span, other.argument.span)
            edits = [Edit(spans[0], source[spans[1]]), Edit(spans[1], source[spans[0]])]
            return repair(call.node, f"Swap {quoted(one.node.text)} and {quoted(other.node.text)}", edits)
    return []


def _use_text(call: LogCall, placeholder: Placeholder) -> list[Fix]:
    start, end = placeholder.span
    written = call.text[start:end]
    if call.style is Style.BRACE:
        plain = written[: -len(placeholder.spec) - 2] + "}"
        return rewording(call, f"Use `{plain}`", [Edit(placeholder.span, plain)])
    if prose.is_accidental(call.text, placeholder):
        return escape_prose(call)
    if "*" in placeholder.spec + placeholder.conversion:
        return []
    plain = f"%({placeholder.key})s" if isinstance(placeholder.key, str) else "%s"
    # In `%(lane) is shut`, the `s` is missing and ` i` belongs to the text.
    replaced = Span(start, start + len(plain) - 1) if placeholder.spec == " " and plain != "%s" else placeholder.span
    return rewording(call, f"Use `{plain}`", [Edit(replaced, plain)])
