from __future__ import annotations

from collections.abc import Collection

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.call import LogCall, dict_items, dict_key
from lintfront.logcalls.fixes.change import rename_keyword, repair
from lintfront.logcalls.fixes.escaping import rewording
from lintfront.logcalls.fixes.names import is_out_of_order, is_usable, nearest
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.logcalls.formats import Format, Placeholder, Style
from lintfront.logcalls.value_types import evident_types, is_certainly, is_certainly_not
from lintfront.logcalls.wording import counted
from lintfront.semantics.strings import literals
from lintfront.semantics.syntax import Call, DictDisplay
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
| Correct the key or the keyword | no |
| Pass a variable of that name | no |
| Remove the arguments after the dict | no |
| Make the placeholders positional, or name the arguments | no |
""",
    ruff_codes=("PLE1205", "PLE1206"),
    pylint_names=("logging-too-many-args", "logging-too-few-args"),
)


def check(call: LogCall) -> Finding | None:
    if call.format is None or not call.format.named:
        return None
    return _check_keywords(call, call.format) if call.dialect.keywords_are_fields else _check_mapping(call, call.format)


def _finding(call: LogCall, placeholder: Placeholder, fault: str, fixes: list[Fix]) -> Finding:
    message = f"{call.quote(placeholder.span)} {fault}, so {call.dialect.on_failure}"
    return RULE.finding(message, call.span_of(placeholder.span), fixes=fixes)


def _check_mapping(call: LogCall, parsed: Format) -> Finding | None:
    first, count = parsed.named[0], len(call.values)
    if count > 1 or is_certainly_not(evident_types(call.values[0].node, call.inference), dict):
        got = counted(count, "value") if count > 1 else "another kind of value"
        fixes = [*_make_positional(call, parsed), *_keep_only_dict(call, parsed)]
        return _finding(call, first, f"needs one dict and gets {got}", fixes)
    mapping, keys = call.mapping, {str(placeholder.key) for placeholder in parsed.named}
    spare = mapping.keys() - keys if mapping else set()
    # `%s` may come first, and then shows the whole dict.
    if stray := next((p for p in parsed.placeholders[1:] if isinstance(p.key, int)), None):
        naming = [
            Edit.insert(stray.span.start + 1, f"({key})") for key in spare if len(spare) == 1 and key.isidentifier()
        ]
        return _finding(call, stray, "needs a key like the others", rewording(call, "Add the spare key", naming))
    if mapping is None or not (missing := [p for p in parsed.named if p.key not in mapping]):
        return None
    wanted = str(missing[0].key)
    meant = _meant(wanted, spare, len(missing))
    fixes = _correct_key(call, missing[0], meant) if meant else _add_item(call, wanted)
    return _finding(call, missing[0], "isn't a key of the dict", fixes)


def _correct_key(call: LogCall, placeholder: Placeholder, spare: str) -> list[Fix]:
    """The slip may be on either side."""
    wanted, written = str(placeholder.key), call.values[0].node
    if not (wanted.isidentifier() and spare.isidentifier()):
        return []
    edit = None
    if isinstance(written, Call) and (argument := written.keyword(spare)):
        edit = rename_keyword(argument, wanted)
    elif key := dict_key(written, spare):
        edit = Edit(literals(key)[0].content, wanted)
    in_message = Edit(Span(2, 2 + len(wanted)).shifted(placeholder.span.start), spare)
    return [
        *repair(call.node, f"Rename the key `{spare}` to `{wanted}`", [edit]),
        *rewording(call, f"Use the key `{spare}`", [in_message]),
    ]


def _add_item(call: LogCall, name: str) -> list[Fix]:
    written = call.values[0].node
    if not isinstance(written, Call | DictDisplay) or not call.mapping or not is_usable(name, call.node):
        return []
    item = f"{name}={name}" if isinstance(written, Call) else f"{call.quote_mark}{name}{call.quote_mark}: {name}"
    start = written.brackets.start if isinstance(written, Call) else written.span.start
    return repair(call.node, f"Add `{name}` to the dict", [Edit.insert(start + 1, f"{item}, ")])


def _keep_only_dict(call: LogCall, parsed: Format) -> list[Fix]:
    items = dict_items(call.values[0].node, call.inference)
    if items is None or any(placeholder.key not in items for placeholder in parsed.placeholders):
        return []
    return repair(call.node, "Remove the arguments after the dict", remove=call.arguments.after_message[1:])


def _check_keywords(call: LogCall, parsed: Format) -> Finding | None:
    keywords = call.arguments.keywords
    names = {field: str(field.key).removesuffix("()") for field in parsed.named}
    missing = [field for field, name in names.items() if name not in call.field_names]
    if not missing or call.arguments.has_more_keywords:
        return None
    wanted = list(dict.fromkeys(names[field] for field in missing))
    fixes = _name_arguments(call, wanted) if len(call.values) == len(wanted) + parsed.value_count else []
    if spare := _meant(wanted[0], keywords.keys() - set(names.values()), len(wanted)):
        fixes += repair(call.node, f"Rename `{spare}` to `{wanted[0]}`", [rename_keyword(keywords[spare], wanted[0])])
    if all(is_usable(name, call.node) for name in wanted):
        added = [NewArgument(f"{name}={name}") for name in wanted]
        title = f"Pass {', '.join(f'`{new.text}`' for new in added)}"
        fixes += repair(call.node, title, add_after={call.node.arguments[-1]: added})
    return _finding(call, missing[0], f"has no keyword argument `{wanted[0]}`", [] if call.is_one_branch else fixes)


def _meant(name: str, spare: Collection[str], missing: int) -> str | None:
    return nearest(name, sorted(spare), 0.6) or (next(iter(spare)) if len(spare) == missing == 1 else None)


def _make_positional(call: LogCall, parsed: Format) -> list[Fix]:
    if call.style is not Style.PERCENT or any(_is_dict(call, index) for index in range(len(call.values))):
        return []
    if is_out_of_order(parsed.placeholders, call):
        return []
    edits = [Edit(Span(p.span.start + 1, p.span.start + len(str(p.key)) + 3), "") for p in parsed.named]
    return rewording(call, "Make the placeholders positional", edits)


def _is_dict(call: LogCall, index: int) -> bool:
    return is_certainly(call.inference.evaluate(call.values[index].node), dict)


def _name_arguments(call: LogCall, names: list[str]) -> list[Fix]:
    values = call.values[-len(names) :]
    if any(given.argument.stars for given in values):
        return []
    edits = [Edit.insert(given.argument.span.start, f"{name}=") for name, given in zip(names, values, strict=True)]
    return repair(call.node, "Pass the values by keyword", edits)
