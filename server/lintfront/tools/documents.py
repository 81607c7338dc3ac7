"""YAML and TOML files as plain data that knows where each value is written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

from lintfront.errors import LintfrontError
from lintfront.text import Source, Span
from lintfront.tools.config_files import Entry, Key, Place, look_up, parse_toml
from lintfront.tools.toml_spans import nearest

_MOST_CHARACTERS = 2_000_000


@dataclass(frozen=True, eq=False)
class DataFile:
    """A document, or a value inside one. Its methods take keys from there."""

    source: Source
    data: Any
    span: Callable[[Key], Span]
    """Of the value at a key from the top of the document, or else of the nearest value around it."""
    key: Key = ()

    def at(self, *key: str | int) -> DataFile:
        return DataFile(self.source, self.get(*key), self.span, (*self.key, *key))

    def items(self, *key: str | int) -> list[DataFile]:
        return [self.at(*each) for each in self.keys_of_items(*key)]

    def entries(self, *key: str | int) -> dict[str, DataFile]:
        return {str(name): self.at(*key, name) for name in self.table(*key)}

    def text(self, *key: str | int) -> str:
        return " ".join(self.strings(*key))

    def get(self, *key: str | int) -> Any:
        return look_up(self.data, key)

    def table(self, *key: str | int) -> dict[Any, Any]:
        """Empty if something else is there."""
        value = self.get(*key)
        return value if isinstance(value, dict) else {}

    def keys_of_items(self, *key: str | int) -> list[Key]:
        """The key of each item of a list. A single value counts as a list of one."""
        value = self.get(*key)
        if isinstance(value, list):
            return [(*key, index) for index in range(len(value))]
        return [] if value is None else [key]

    def strings(self, *key: str | int) -> list[str]:
        items = (self.get(*each) for each in self.keys_of_items(*key))
        return [str(item) for item in items if not isinstance(item, dict | list)]

    def entry(self, key: Key, pattern: str) -> Entry:
        return Entry(self.source, (*self.key, *key), pattern, partial(self.span, (*self.key, *key)))

    def place(self, *key: str | int) -> Place:
        """Where the text of the value starts: for a block of lines, that is the next line."""
        start = self.span((*self.key, *key)).start
        is_block = self.source.text.startswith(("|", ">", '"""\n', '"""\r', "'''\n", "'''\r"), start)
        return Place(self.source.path, self.source.row(start) + 1 + is_block)


@lru_cache(maxsize=256)
def read_document(source: Source) -> DataFile:
    if source.path.suffix == ".toml" or source.path.name == "Pipfile":
        return DataFile(source, parse_toml(source), lambda key: nearest(source, key).value)
    return _read_yaml(source)


def _read_yaml(source: Source) -> DataFile:
    import yaml

    try:
        if len(source.text) > _MOST_CHARACTERS:
            raise ValueError("it is too large")
        loader, tree = _loader()(source.text), None
        # GitLab allows a header document before the pipeline.
        while loader.check_node():
            tree = loader.get_node()
        if tree and "*" in source.text and _spelt_out(tree, {}) > _MOST_CHARACTERS:
            raise ValueError("its aliases repeat too much")
        return DataFile(source, tree and loader.construct_document(tree), partial(_span_in_yaml, source, tree))
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise LintfrontError(f"cannot parse {source.path}: {error.problem}{line}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise LintfrontError(f"cannot parse {source.path}: {error}") from error


def _spelt_out(node: Any, sizes: dict[int, int]) -> int:
    """About how long the node would be without aliases. One that holds itself has no end."""
    if node.id == "scalar":
        return len(node.value) + 8
    if id(node) not in sizes:
        sizes[id(node)] = _MOST_CHARACTERS
        children = node.value if node.id == "sequence" else [each for pair in node.value for each in pair]
        sizes[id(node)] = 8 + sum(_spelt_out(child, sizes) for child in children)
    return sizes[id(node)]


@cache
def _loader() -> Any:
    import yaml
    from yaml.composer import Composer

    bases: Any = (Composer, yaml.CSafeLoader) if yaml.__with_libyaml__ else (yaml.SafeLoader,)

    class Loader(*bases):  # type: ignore[misc]
        """Builds the tree in Python, where deep nesting is an error. In C it would crash the process."""

        def __init__(self, text: str) -> None:
            bases[-1].__init__(self, text)
            Composer.__init__(self)

    # A version such as 0.10 is no number, and GitLab's `!reference [job, script]` becomes a tuple.
    Loader.add_constructor("tag:yaml.org,2002:float", Loader.construct_yaml_str)
    Loader.add_constructor("!reference", lambda loader, node: tuple(loader.construct_sequence(node)))
    return Loader


@lru_cache(maxsize=64)
def _children(node: Any) -> dict[object, Any]:
    # The last of a name wins, since a mapping's own keys follow those that `<<` merged in.
    return dict(enumerate(node.value) if node.id == "sequence" else ((key.value, value) for key, value in node.value))


def _span_in_yaml(source: Source, node: Any, key: Key) -> Span:
    if node is None:
        return Span(0, 0)
    for step in key:
        if node.id == "scalar" or (child := _children(node).get(step)) is None:
            break
        node = child
    return Span(*(source.offset(mark.line, mark.column) for mark in (node.start_mark, node.end_mark)))
