"""References to a module's names in text that isn't Python code: configs, scripts, manuals and strings."""

from __future__ import annotations

import re

from identify.extensions import EXTENSIONS

from lintfront.fixing.structure.nodes import Dotted

_DOTTED = re.compile(r"\b[^\W\d]\w*+(?:(?:\.py)?(?:[./]|::?|\#)[^\W\d]\w*+)+")
_FROM_IMPORT = re.compile(r"from +([\w.]+) +import +(\([^()]*\)|[\w, ]+)")
_SEPARATOR = re.compile(r"\.py(?=[:#])|\W")


def mentions(text: str) -> set[Dotted]:
    """Each name after its module, and after that module's package if that is given: `app.wsgi:main` has two."""
    references = set(_DOTTED.findall(text))
    for module, names in _FROM_IMPORT.findall(text):
        references.update(f"{module}:{name}" for name in re.findall(r"\w+", names))
    found: set[Dotted] = set()
    for reference in references:
        stem, _, suffix = reference.rpartition(".")
        # `config.json` is a file, and so is `etc/config.json`.
        is_file = suffix in EXTENSIONS and "." not in stem
        parts = tuple(filter(None, _SEPARATOR.split(stem if is_file else reference)))
        found.update(parts[start : start + 3] for start in range(len(parts) - 2))
        found.update([parts[:2]] if len(parts) == 2 or "/" not in reference else [])
    return found
