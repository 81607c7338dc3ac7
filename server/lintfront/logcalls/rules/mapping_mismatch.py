from __future__ import annotations

from collections.abc import Collection

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.call import LogCall, dict_items, dict_key
from lintfront.logcalls.fixes.change import colons_for_commas, rename_keyword, repair
from lintfront.logcalls.fixes.names import is_out_of_order, is_usable, nearest
from lintfront.logcalls.fixes.rewording import join_message, rewording
from lintfront.logcalls.formats import Format, Placeholder, Style
from lintfront.logcalls.value_types import evident_types, is_certainly_not, is_shown
from lintfront.semantics.inferring.inference import ANYTHING
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import search
from lintfront.semantics.source.strings import constant_text, literals
from lintfront.semantics.source.syntax import Attribute, Call, DictDisplay, Name, Node, Subscript, last_name
from lintfront.text import Edit, Span

RULE = Rule(
    "LF005",
    "mapping-mismatch",
    """\
A named placeholder gets no value of that name.

`%(name)s` takes its value from one dict, which must be the only argument. On loguru and Twisted, `{name}` takes it
from a keyword argument; what `bind` has attached doesn't count.

```python
logger.info("%(boat)s docks", {"baot": name})  # before
logger.info("%(boat)s docks", {"boat": name})  # after
```

| Fix | Safe |
|---|---|
| Correct the key or the keyword, or write `:` for the comma in `{"id", x}` | no |
| Pass a variable of that name | no |
| Remove the arguments after the dict | no |
| Put the values in a dict, make the placeholders positional, or name the arguments | no |
""",
    ruff_codes=("PLE1205", "PLE1206", "F502", "F505", "F506", "F524"),
    pylint_names=("logging-too-many-args", "logging-too-few-args"),
)

# The end of a value's source says what it is, and comparing long texts is slow.
_COMPARED = 40


def check(call: LogCall) -> Finding | None:
    if call.format is None or not call.format.named:
        return None
    return _check_keywords(call, call.format) if call.dialect.keywords_are_fields else _check_mapping(call, call.format)


def _check_mapping(call: LogCall, parsed: Format) -> Finding | None:
    first, count = parsed.named[0], len(call.values)
    if count == 0:
        return None if call.has_more_values else call.finding(RULE, first.span, "needs one dict", [])
    readings = evident_types(call.values[0].value, call.inference)
    is_no_dict = count > 1 or is_certainly_not(readings, dict)
    if is_no_dict or _is_the_value_itself(call, parsed):
        is_sure = count > 1 or (is_no_dict and is_shown(readings))
        got = f"{count} values" if count > 1 else "another kind of value"
        finding = call.finding(RULE, first.span, f"needs one dict and gets {got}", _without_dict_fixes(call, parsed))
        return finding if is_sure else finding.doubted()
    if unquoted := _unquoted_keys(call, parsed):
        name, mark = unquoted[0].text, call.quote_mark
        edits = [Edit(key.span, f"{mark}{key.text}{mark}") for key in unquoted]
        placeholder = next(placeholder for placeholder in parsed.named if placeholder.key == name)
        fault = f"isn't a key of the dict, which uses the value of `{name}` instead"
        return call.finding(RULE, placeholder.span, fault, repair(call.node, f"Put `{name}` in quotes", edits))
    mapping, keys = call.mapping, {str(placeholder.key) for placeholder in parsed.named}
    spare = mapping.keys() - keys if mapping else set()
    # `%s` may come first, and then shows the whole dict.
    if stray := next((p for p in parsed.placeholders[1:] if isinstance(p.key, int)), None):
        naming = [Edit.insert(stray.span.start + 1, f"({key})") for key in spare if len(spare) == 1]
        fixes = rewording(call, "Add the spare key", naming)
        return call.finding(RULE, stray.span, "needs a key like the others", fixes)
    if mapping is None or not (missing := [p for p in parsed.named if p.key not in mapping]):
        return None
    wanted = str(missing[0].key)
    meant = _meant(wanted, spare, len(missing))
    fixes = _correct_key(call, missing[0], meant) if meant else _add_item(call, wanted)
    return call.finding(RULE, missing[0].span, "isn't a key of the dict", fixes)


def _is_the_value_itself(call: LogCall, parsed: Format) -> bool:
    """`"%(uuid)s", node.uuid`: the one argument has the one key's name, and nothing shows it to be a dict."""
    value, keys = call.values[0].value, {str(placeholder.key) for placeholder in parsed.named}
    names = (last_name(value), value.text.replace(".", "_"))
    if len(keys) != 1 or not isinstance(value, Name | Attribute) or keys.isdisjoint(names):
        return False
    if not all(each is ANYTHING or is_certainly_not((each,), dict) for each in possible_values(value, call.inference)):
        return False
    function = search.enclosing_function(value)
    users = (m.parent for m in search.mentions(value.module, names[0], function.span)) if function else ()
    return not any(isinstance(user, Subscript) or (user and last_name(user) in dir(dict)) for user in users)


def _unquoted_keys(call: LogCall, parsed: Format) -> list[Node]:
    """`{name: name}`, where `{"name": name}` was meant."""
    written = call.values[0].value
    keys = [key for key, _ in written.pairs or ()] if isinstance(written, DictDisplay) else []
    texts = {constant_text(v.literal) for key in keys for v in call.inference.evaluate(key) if isinstance(v, Builtin)}
    missing = {placeholder.key for placeholder in parsed.named} - texts
    return [key for key in keys if isinstance(key, Name) and key.text in missing]


def _without_dict_fixes(call: LogCall, parsed: Format) -> list[Fix]:
    if mended := join_message(call) or colons_for_commas(call, call.values[0].value) or _keep_only_dict(call, parsed):
        return mended
    if any(call.is_a(given.value, dict) for given in call.values) or is_out_of_order(parsed.placeholders, call):
        return []
    edits = [Edit(Span(p.span.start + 1, p.span.start + len(str(p.key)) + 3), "") for p in parsed.named]
    positional = rewording(call, "Make the placeholders positional", edits) if call.style is Style.PERCENT else []
    wrapped = _wrap_in_dict(call, parsed)
    return [*wrapped, *positional] if len(call.values) > 1 else [*positional, *wrapped]


def _wrap_in_dict(call: LogCall, parsed: Format) -> list[Fix]:
    keys, values = list(dict.fromkeys(str(placeholder.key) for placeholder in parsed.named)), call.values
    are_names = all(key.replace("-", "_").isidentifier() for key in keys)
    if len(keys) != len(values) or parsed.positional or not (are_names and call.has_plain_values):
        return []
    mark = call.quote_mark
    edits = [
        Edit.insert(given.span.start, f"{'{' * (given is values[0])}{mark}{key}{mark}: ")
        for key, given in zip(keys, values, strict=True)
    ]
    return repair(call.node, "Put the values in a dict", [*edits, Edit.insert(values[-1].span.end, "}")])


def _correct_key(call: LogCall, placeholder: Placeholder, spare: str) -> list[Fix]:
    """The slip may be on either side. The likelier name is the one that is more like the value."""
    wanted, written = str(placeholder.key), call.values[0].value
    if not (wanted.isidentifier() and spare.isidentifier()):
        return []
    edit = None
    if isinstance(written, Call) and (argument := written.keyword(spare)):
        edit = rename_keyword(argument, wanted)
    elif key := dict_key(written, spare):
        edit = Edit(literals(key)[0].content, wanted)
    in_message = Edit(Span(2, 2 + len(wanted)).shifted(placeholder.span.start), spare)
    fixes = [
        *repair(call.node, f"Rename the key `{spare}` to `{wanted}`", [edit]),
        *rewording(call, f"Use the key `{spare}`", [in_message]),
    ]
    assert call.mapping
    value = call.mapping[spare].text[-_COMPARED:]
    return fixes[::-1] if nearest(value, [wanted, spare], 0.3) == spare else fixes


def _add_item(call: LogCall, name: str) -> list[Fix]:
    written = call.values[0].value
    if not isinstance(written, Call | DictDisplay) or not call.mapping or not is_usable(name, call.node):
        return []
    item = f"{name}={name}" if isinstance(written, Call) else f"{call.quote_mark}{name}{call.quote_mark}: {name}"
    start = written.brackets.start if isinstance(written, Call) else written.span.start
    return repair(call.node, f"Add `{name}` to the dict", [Edit.insert(start + 1, f"{item}, ")])


def _keep_only_dict(call: LogCall, parsed: Format) -> list[Fix]:
    items = dict_items(call.values[0].value, call.inference) if len(call.values) > 1 else None
    if items is None or any(placeholder.key not in items for placeholder in parsed.placeholders):
        return []
    return repair(call.node, "Remove the arguments after the dict", remove=call.after_message[1:])


def _check_keywords(call: LogCall, parsed: Format) -> Finding | None:
    keywords = call.keywords
    names = {field: str(field.key).removesuffix("()") for field in parsed.named}
    missing = [field for field, name in names.items() if name not in call.field_names]
    if not missing or call.has_more_keywords:
        return None
    wanted = list(dict.fromkeys(names[field] for field in missing))
    fixes = []
    if len(call.values) == len(wanted) + parsed.value_count:
        # Only the last values can become keywords.
        is_last = all(field.span < missing[0].span for field in parsed.positional)
        unnamed = [Edit(Span(1, 1 + len(names[field])).shifted(field.span.start), "") for field in missing]
        fixes = _name_arguments(call, wanted) if is_last else rewording(call, "Make the fields positional", unnamed)
    if spare := _meant(wanted[0], keywords.keys() - set(names.values()), len(wanted)):
        fixes += repair(call.node, f"Rename `{spare}` to `{wanted[0]}`", [rename_keyword(keywords[spare], wanted[0])])
    if all(is_usable(name, call.node) for name in wanted):
        added = [f"{name}={name}" for name in wanted]
        title = f"Pass {', '.join(f'`{new}`' for new in added)}"
        fixes += repair(call.node, title, add_after={call.arguments[-1]: added})
    fault = f"has no keyword argument `{wanted[0]}`"
    return call.finding(RULE, missing[0].span, fault, [] if call.is_one_branch else fixes)


def _meant(name: str, spare: Collection[str], missing: int) -> str | None:
    return nearest(name, sorted(spare), 0.6) or (next(iter(spare)) if len(spare) == missing == 1 else None)


def _name_arguments(call: LogCall, names: list[str]) -> list[Fix]:
    values = zip(names, call.values[-len(names) :], strict=True)
    edits = [None if given.stars else Edit.insert(given.span.start, f"{name}=") for name, given in values]
    return repair(call.node, "Pass the values by keyword", edits)
