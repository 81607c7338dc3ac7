from __future__ import annotations

from collections.abc import Iterator, Mapping

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.semantics.source.imports import ImportedModule, imports_of
from lintfront.semantics.source.parsing import Module
from lintfront.text import Edit

RULE = Rule(
    "LF201",
    "preferred-import",
    """\
A module is imported where the project wants another in its place.

The rule is on when `preferred-imports` is set, as in `preferred-imports = { re = "regex" }`. It covers `import`,
`import ... as`, `from ... import` and submodules.

```python
import re  # before
import regex as re  # after
```

The fix keeps the name that the import binds, so no other line changes. It is safe, because the setting states that
the one module stands in for the other. `import a.b` has no fix, since no other import binds `a` in the same way.
""",
    ruff_codes=("TID251",),
)


def check(module: Module, preferred: Mapping[str, str]) -> Iterator[Finding]:
    for unwanted, wanted in preferred.items():
        for imported in imports_of(module, unwanted.partition(".")[0]):
            if _is_within(imported.name, wanted) and _is_within(wanted, unwanted):
                continue
            # `from xml import etree` imports `xml.etree` too.
            bound = [alias for name, alias in imported.members if f"{imported.name}.{name}" == unwanted]
            if _is_within(imported.name, unwanted):
                edit = _replacement(imported, wanted + imported.name.removeprefix(unwanted))
            elif bound:
                is_alone = len(imported.members) == 1 and "#" not in module.source[imported.statement]
                edit = Edit(imported.statement, f"import {wanted} as {bound[0]}") if is_alone else None
            else:
                continue
            fixes = [Fix.of(f"Import `{wanted}` instead", Applicability.SAFE, [edit])] if edit else []
            message = f"This project imports `{wanted}` instead of `{unwanted}`"
            yield RULE.finding(message, imported.span, fixes=fixes, extent=imported.statement)


def _is_within(name: str, package: str) -> bool:
    return name == package or name.startswith(f"{package}.")


def _replacement(imported: ImportedModule, wanted: str) -> Edit | None:
    if imported.is_from or imported.alias:
        return Edit(imported.span, wanted)
    return None if "." in imported.name else Edit(imported.span, f"{wanted} as {imported.name}")
