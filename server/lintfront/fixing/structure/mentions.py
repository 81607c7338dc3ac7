"""References to a module's names in text that isn't Python code: configs, scripts, manuals and strings."""

from __future__ import annotations

import re

from lintfront.fixing.structure.nodes import Dotted

_DOTTED = re.compile(r"\b[^\W\d]\w*+(?:(?:\.py)?(?:[./]|::?|\#)[^\W\d]\w*+)+")
_FROM_IMPORT = re.compile(r"from +([\w.]+) +import +(\([^()]*\)|[\w, ]+)")
# These suffixes are also modules that are often imported.
_FILE_NAME = re.compile(r"[\w/]+\.(?:json|csv|xml|html|yaml|toml)")
_SEPARATOR = re.compile(r"\.py(?=[:#])|\W")


def mentions(text: str) -> set[Dotted]:
    """Each name with the two parts before it, such as `("", "wsgi", "app")` for `wsgi:app`."""
    references = set(_DOTTED.findall(text))
    for module, names in _FROM_IMPORT.findall(text):
        references.update(f"{module}:{name}" for name in re.findall(r"\w+", names))
    split = (("", *filter(None, _SEPARATOR.split(each))) for each in references if not _FILE_NAME.fullmatch(each))
    return {parts[start : start + 3] for parts in split for start in range(len(parts) - 2)}
